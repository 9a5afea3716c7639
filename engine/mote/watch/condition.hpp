#pragma once

// The condition that a watched buffer is tested for.

#include <optional>
#include <string_view>

#include <mote/watch/check.hpp>

namespace mote::watching {

inline constexpr std::string_view usual_condition = "!isfinite(*)";

/// A filter that is compiled once, and then pointed at each call's elements.
class Condition {
public:
    /// Compiles `text`, and throws if it is not a valid filter for the layout. Without a text, the condition
    /// is `usual_condition` if the layout has floats, and none otherwise.
    Condition(const std::string& name, const Layout& layout, std::optional<std::string_view> text);

    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] bool is_none() const { return program_.length == 0; }

    /// Returns the filter for elements that start at `first` and are `stride` bytes apart. The usual
    /// condition needs none, since the summaries of a check show where values are not finite.
    [[nodiscard]] std::optional<jobs::Count> filter_for(const std::byte* first, std::size_t stride) const;

private:
    std::string text_;
    filter::Program program_;
};

/// Conditions for some names, as a user types them: "positions: x > 5; ids: none; isnan(*)". One without a
/// name is for all other names.
class ConditionList {
public:
    ConditionList() = default;
    /// Throws an InputError if two conditions are for the same name.
    explicit ConditionList(std::string_view text);

    /// Returns the condition for a name, if there is one. It is empty if the name is not to be checked.
    [[nodiscard]] std::optional<std::string_view> for_name(std::string_view name) const;
    /// Returns the names that have a condition of their own.
    [[nodiscard]] std::vector<std::string> names() const;

private:
    void add(std::string_view name, std::string_view condition);

    std::vector<std::pair<std::string, std::string>> conditions_;  // the name is empty for all others
};

}  // namespace mote::watching
