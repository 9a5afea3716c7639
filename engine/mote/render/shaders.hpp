#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>

#include <mote/gl/program.hpp>

namespace mote {

/// The programs made from shaders/, each compiled when it is first used. Variants are compiled apart, and not
/// branched between, since a software renderer pays for the side not taken and a GPU for every output that a
/// vertex might have.
class Shaders {
public:
    /// `fragment`.frag after `vertex`.vert, with these macros defined.
    void use(std::string_view vertex, std::string_view fragment,
             std::initializer_list<std::string_view> macros = {});

private:
    std::map<std::string, Program> programs_;
};

}  // namespace mote
