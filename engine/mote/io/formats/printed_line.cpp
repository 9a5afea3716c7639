#include <algorithm>

#include <mote/io/formats/printed_line.hpp>
#include <mote/io/formats/text_cells.hpp>

namespace mote {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

/// Returns the end of the word or number at `at`, or `at` if a sign stands there.
std::size_t token_end(std::string_view line, std::size_t at) {
    constexpr std::string_view stops = " \t,;|()[]{}<>=:\"'";
    if (line[at] == '#') return at;
    const std::size_t end = std::min(line.find_first_of(stops, at), line.size());
    const std::string_view rest = line.substr(end);
    // A time of day, such as 12:30 or 12:30:05.5, is one word.
    const bool is_time = end > at && decimal_digits.find(line[end - 1]) != std::string_view::npos &&
                         rest.starts_with(':') &&
                         std::min(rest.find_first_not_of(decimal_digits, 1), rest.size()) == 3 &&
                         !rest.substr(3).starts_with('.');
    if (is_time) return std::min(line.find_first_not_of("0123456789:.+-Z", end), line.size());
    // Windows prints -nan(ind).
    return line.substr(at, end - at).ends_with("nan") && rest.starts_with("(ind)") ? end + 5 : end;
}

std::optional<double> printed_number(std::string_view token) {
    const bool has_suffix = token.ends_with('f') && token.find('.') != std::string_view::npos;  // as in 1.5f
    const text::Number number = text::number_in(token.substr(0, token.size() - (has_suffix ? 1 : 0)));
    return number.is_number() ? std::optional(number.value) : std::nullopt;
}

bool is_placed_as_index(std::string_view before, std::string_view after) {
    before = before.substr(0, before.find_last_not_of(' ') + 1);
    return after.starts_with(':') || after.starts_with(" :") || before.ends_with('#') ||
           (after.find_first_of("])") == 0 && (before.ends_with('[') || before.ends_with('(')));
}

}  // namespace

PrintedLine::PrintedLine(std::string_view line) {
    Value next{.begins_group = true};
    for (std::size_t at = 0; at < line.size() && !line.substr(at).starts_with(" # ");) {
        const std::size_t end = token_end(line, at);
        if (end == at) {
            const char sign = line[at++];
            const bool is_bracket = std::string_view("()[]{}<>").find(sign) != std::string_view::npos;
            is_decorated = is_decorated || is_bracket || sign == '=' || sign == ':';
            next.begins_group = next.begins_group || is_bracket;
            if (sign == '=' || (sign == ':' && next.label.size() == 1)) pattern.append(next.label) += sign;
            continue;
        }
        next.text = line.substr(at, end - at);
        if (const std::optional<double> number = printed_number(next.text)) {
            next.number = *number;
            next.is_index = next.text.find_first_not_of(decimal_digits) == std::string_view::npos &&
                            is_placed_as_index(line.substr(0, at), line.substr(end));
            pattern += next.is_index ? '#' : '.';
            values.push_back(next);
            // In "pos[3] = 1 2 3", the label belongs to the numbers after the index.
            next = {.label = next.is_index ? next.label : "", .begins_group = next.is_index};
        } else {
            words.append(words.empty() ? "" : " ").append(next.text);
            next = {.label = next.text, .begins_group = true};
        }
        at = end;
    }
}

std::vector<PrintedLine::Group> PrintedLine::groups() const {
    std::vector<Group> found;
    for (const Value& value : values) {
        if (value.is_index) continue;
        const bool has_decimals = value.text.find('.') != std::string_view::npos;
        // In "i=3 1.5 2.5 3.5", the label belongs to the first number alone.
        const bool follows_a_scalar =
            !found.empty() && found.back().size == 1 && found.back().label.size() == 1 &&
            std::string_view("itmn").find(found.back().label[0]) != std::string_view::npos;
        if (value.begins_group || found.empty() || follows_a_scalar)
            found.push_back({std::string(value.label)});
        ++found.back().size;
        found.back().has_decimals = found.back().has_decimals || has_decimals;
    }
    return found;
}

}  // namespace mote
