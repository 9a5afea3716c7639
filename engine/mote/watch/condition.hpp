#pragma once

#include <optional>
#include <string_view>

#include <mote/watch/check.hpp>

namespace mote::watching {

inline constexpr std::string_view usual_condition = "!isfinite(*)";

/// A filter that is compiled once, and then pointed at each call's elements.
class Condition {
public:
    /// Throws if the text is no filter on that layout. Without a text, it is the usual one, where there are
    /// floats.
    Condition(const std::string& name, const Layout& layout, std::optional<std::string_view> text);

    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] bool is_none() const { return program_.length == 0; }

    /// Fills in the check's test and screen.
    void aim(Check& check, const std::byte* first, std::size_t stride) const;

private:
    std::string text_;
    filter::Program program_;
    Screen screen_;
};

}  // namespace mote::watching
