#pragma once

#include <array>
#include <string>

namespace mote::check {

struct SourceLine {
    std::string file;  ///< Empty if the program was compiled without -g.
    int line = 0;

    /// Returns "FILE:LINE", with the file's name alone.
    [[nodiscard]] std::string text() const;
};

/// The place in the user's program from which a call came. It holds return addresses, which are cheap to
/// collect, and turns them into a source line only for a report.
class CallSite {
public:
    /// Returns the calls that are under way, from the one that returns to `return_address` outward.
    static CallSite from(void* return_address);

    /// Returns the innermost line that is the user's own, and not that of a library's header.
    [[nodiscard]] SourceLine source_line() const;

    auto operator<=>(const CallSite&) const = default;

private:
    std::array<void*, 24> return_addresses_{};
};

}  // namespace mote::check

/// The site from which the enclosing function was called.
#define MOTE_CALLER ::mote::check::CallSite::from(__builtin_return_address(0))
