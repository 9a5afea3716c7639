#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>

#include <mote/gl/program.hpp>

namespace mote {

/// A cache of the programs made from shaders/, each compiled when it is first used. Variants are compiled
/// separately with macros instead of branching at run time, since a software renderer pays for the branch not
/// taken, and a GPU pays for every output that a vertex might have.
class Shaders {
public:
    /// Binds the program made from `vertex`.vert and `fragment`.frag, with these macros defined.
    void use(std::string_view vertex, std::string_view fragment,
             std::initializer_list<std::string_view> macros = {});
    /// Binds the program made from `name`.comp, with these macros defined.
    void use_compute(std::string_view name, std::initializer_list<std::string_view> macros = {});

private:
    std::map<std::string, Program> programs_;
};

}  // namespace mote
