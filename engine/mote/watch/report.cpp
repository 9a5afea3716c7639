#include <fmt/ranges.h>

#include <algorithm>

#include <mote/core/detail/fields.hpp>
#include <mote/inspect/index_text.hpp>
#include <mote/watch/condition.hpp>
#include <mote/watch/report.hpp>

namespace mote::watching {

std::string sentence_for(const Manifest::Finding& finding, const Layout& layout,
                         const std::vector<std::size_t>& shape, const std::byte* element) {
    constexpr std::size_t max_good_values = 16;
    std::vector<std::string> values;
    for (const Field& field : layout.fields) {
        if (field.offset + detail::size_of(field.type) > max_element_bytes) break;
        if (values.size() < max_good_values || !std::isfinite(detail::load_real(field, element)))
            values.push_back(fmt::format("{} = {}", label_of(field), detail::format_field(field, element)));
    }
    const std::vector<std::size_t> at = index_along_axes(finding.index, shape);
    std::string place;
    if (at.size() == 2) place = fmt::format(" (row {}, column {})", at[0], at[1]);
    if (at.size() > 2) place = fmt::format(" ([{}])", fmt::join(at, ", "));
    return fmt::format("{} in '{}' at step {}, element {}{}{}: {}",
                       finding.condition == usual_condition ? "NaN or infinity"
                                                            : fmt::format("'{}' holds", finding.condition),
                       finding.buffer, finding.step, finding.index, place,
                       finding.count > 1 ? fmt::format(", the first of {}", finding.count) : "",
                       fmt::join(values, ", "));
}

std::string phrase_for_steps(std::vector<std::uint64_t> steps) {
    std::ranges::sort(steps);
    return fmt::format("step{} {}", steps.size() == 1 ? "" : "s", fmt::join(steps, " and "));
}

std::string sentence_for_saved(const std::vector<std::uint64_t>& steps) {
    if (steps.empty()) return "It could not be saved";
    return fmt::format("S{} {} saved", phrase_for_steps(steps).substr(1), steps.size() == 1 ? "is" : "are");
}

std::string setting_to_save(std::uint64_t step) {
    return fmt::format("MOTE_WATCH_STEPS={}:{}", step - std::min<std::uint64_t>(step, 1), step);
}

std::string shell_quoted(const std::string& word) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("/._-+").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    if (std::ranges::all_of(word, is_plain)) return word;
    std::string quoted = "'";
    for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return quoted + '\'';
}

}  // namespace mote::watching
