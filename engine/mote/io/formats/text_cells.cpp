#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>

#include <mote/core/detail/names.hpp>
#include <mote/core/detail/number.hpp>
#include <mote/io/formats/text_cells.hpp>

namespace mote::text {
namespace {

bool is_gap(char letter) {
    return letter == ' ' || letter == '\t';
}

/// Returns whether `text` starts with an error code that spreadsheets write for a failed formula.
bool starts_with_error(std::string_view text) {
    constexpr std::array<std::string_view, 7> errors{"#N/A",  "#DIV/0!", "#NUM!", "#VALUE!",
                                                     "#REF!", "#NAME?",  "#NULL!"};
    return std::ranges::any_of(errors, [&](std::string_view error) { return text.starts_with(error); });
}

/// Finds the closing quote of a cell, or returns `end`. Two quotes in a row are an escaped quote.
const char* closing_quote(const char* at, const char* end) {
    while ((at = std::find(at, end, '"')) != end && at + 1 != end && at[1] == '"') at += 2;
    return at;
}

/// Returns a cell without its quotes and trailing spaces. `closing` points to the closing quote, or equals
/// `begin` if the cell is not quoted.
std::string_view bare_cell(const char* begin, const char* closing, const char* end) {
    while (end != begin && is_gap(end[-1])) --end;
    return closing != begin && closing + 1 == end ? detail::trimmed({begin + 1, closing})
                                                  : std::string_view(begin, end);
}

bool parses(std::string_view cell, double& value) {
    const auto [end, error] = std::from_chars(cell.begin(), cell.end(), value);
    if (end != cell.end() || error == std::errc::invalid_argument) return false;
    // For a number out of range, strtod gives zero or infinity.
    if (error != std::errc{}) value = std::strtod(std::string(cell).c_str(), nullptr);
    return true;
}

/// Parses the spellings that `from_chars` refuses: a leading plus sign, a decimal comma, Fortran's exponent
/// with the letter D or with no letter, and the Unicode minus sign.
Number parse_other_spelling(std::string_view cell) {
    constexpr std::string_view minus = "\xE2\x88\x92";
    std::array<char, 64> letters{};
    if (cell.size() >= letters.size()) return {};
    char* end = letters.data();
    if (cell.starts_with(minus)) {
        *end++ = '-';
        cell.remove_prefix(minus.size());
    } else if (cell.starts_with('+') && !cell.starts_with("+-")) {
        cell.remove_prefix(1);
    }
    bool has_comma = false;
    // Fortran drops the letter to make room for an exponent of three digits, as in 0.44-120.
    const std::size_t sign = cell.find_first_of("+-", 1);
    const bool lacks_letter = sign != std::string_view::npos && sign + 4 == cell.size() &&
                              cell.find('.') < sign && (cell.find('.') + 4 < sign || cell.find("0.") < 2) &&
                              std::isdigit(static_cast<unsigned char>(cell[sign - 1])) != 0;
    for (const char& letter : cell) {
        if (lacks_letter && &letter == &cell[sign]) *end++ = 'e';
        has_comma = has_comma || letter == ',';
        const char plain = letter == ',' ? '.' : letter;
        *end++ = letter == 'D' || letter == 'd' ? 'e' : plain;
    }
    Number number{0, has_comma ? Number::Form::with_comma : Number::Form::plain};
    return !cell.ends_with(',') && parses({letters.data(), end}, number.value) ? number : Number{};
}

/// Parses `word` as a T, and returns false if it cannot. It is lenient: it accepts 255.0 for a byte, and
/// 1e-50 or 1e50 for a float, which become zero and infinity.
template <class T>
bool converts(std::string_view word, T& value) {
    if (detail::parses(word, value)) return true;
    const Number number = number_in(word);
    if (!number.is_number()) return false;
    const double wide = number.value;
    constexpr std::numeric_limits<T> limits;
    const bool fits =
        wide >= static_cast<double>(limits.lowest()) && wide < static_cast<double>(limits.max()) + 1;
    if (fits) value = static_cast<T>(wide);
    if constexpr (std::is_integral_v<T>) {
        return fits && static_cast<double>(value) == wide;
    } else {
        if (!fits) value = static_cast<T>(wide * HUGE_VAL);  // infinity with its sign, or NaN
        return true;
    }
}

/// Returns whether a quoted cell begins in the text and does not end in it.
bool ends_within_quotes(std::string_view line, char separator) {
    for (const char* at = line.begin(); (at = std::find(at, line.end(), '"')) != line.end(); ++at) {
        if (at != line.begin() && at[-1] != separator) continue;
        at = closing_quote(at + 1, line.end());
        if (at == line.end()) return true;
    }
    return false;
}

}  // namespace

void split(std::string_view line, char separator, Cells& cells) {
    cells.clear();
    const bool by_gaps = separator == ' ';
    const auto is_padding = [&](char letter) { return is_gap(letter) && (by_gaps || letter != separator); };
    const auto is_stop = [&](char letter) { return by_gaps ? is_gap(letter) : letter == separator; };
    for (const char* at = line.begin();; ++at) {
        while (at != line.end() && is_padding(*at)) ++at;
        if (by_gaps && (at == line.end() || (*at == '#' && !cells.empty()))) return;
        const char* closing = at != line.end() && *at == '"' ? closing_quote(at + 1, line.end()) : at;
        const char* stop = closing;
        while (stop != line.end() && !is_stop(*stop)) ++stop;
        cells.push_back(bare_cell(at, closing, stop));
        if (stop == line.end()) return;
        at = stop;
    }
}

void split_loosely(std::string_view line, Cells& cells) {
    const std::size_t rare = line.find_first_of(";|");
    split(line, rare == std::string_view::npos ? ' ' : line[rare], cells);
    const auto ends_in_comma = [](std::string_view cell) { return cell.ends_with(','); };
    if (rare == std::string_view::npos && (cells.size() == 1 || std::ranges::any_of(cells, ends_in_comma)))
        split(line, ',', cells);
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

std::string_view whole_record(InputFile& file, std::string_view line, std::string_view separators,
                              std::string& storage) {
    const auto* separator =
        std::ranges::find_if(separators, [&](char each) { return ends_within_quotes(line, each); });
    if (separator == separators.end()) return line;
    constexpr int most_lines = 100;
    const InputFile::Place after_first = file.place();
    const std::size_t first_length = line.size();
    storage = line;
    for (int more = 0; more < most_lines && storage.size() < InputFile::longest_line; ++more) {
        const std::optional<std::string_view> next = file.line();
        if (!next) break;
        storage.append("\n").append(*next);
        if (!ends_within_quotes(storage, *separator)) return storage;
    }
    file.go_to(after_first);  // the quote was a stray one
    return std::string_view(storage).substr(0, first_length);
}

bool store_number(std::string_view word, Scalar type, std::byte* to) {
    if (word.starts_with('+')) word.remove_prefix(1);
    return detail::with_type(type, [&]<class T>([[maybe_unused]] T value) {
        if constexpr (std::is_arithmetic_v<T>) {
            if (!converts(word, value)) return false;
            std::memcpy(to, &value, sizeof value);
        }
        return true;
    });
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return lower;
}

std::string_view uncommented(std::string_view line) {
    const std::size_t start = std::min(line.find_first_not_of(" \t"), line.size());
    const std::string_view rest = line.substr(start);
    if (starts_with_error(rest) ||
        !(rest.starts_with('#') || rest.starts_with('%') || rest.starts_with('!') || rest.starts_with("//")))
        return line;
    return rest.substr(std::min(rest.find_first_not_of("#%!/"), rest.size()));
}

bool is_blank(std::string_view line) {
    return line.find_first_not_of(" \t,;|\"\x1a") == std::string_view::npos;
}

Number number_in(std::string_view cell) {
    if (double value = 0; parses(cell, value)) return {value, Number::Form::plain};
    if (const std::size_t comment = cell.find(" #"); comment != std::string_view::npos)
        return number_in(detail::trimmed(cell.substr(0, comment)));
    if (const Number number = parse_other_spelling(cell); number.is_number()) return number;
    if (cell.find_first_of(" \t,;|") != std::string_view::npos) return {};
    // Older Windows C libraries printed infinity as 1.#INF, and NaN as 1.#QNAN or 1.#IND.
    if (cell.find("1.#INF") <= 1) return {cell.starts_with('-') ? -HUGE_VAL : HUGE_VAL, Number::Form::plain};
    if (cell.find("1.#") <= 1) return {NAN, Number::Form::plain};
    for (const std::string_view word : {"", "n/a", "null", "none"}) {
        if (detail::same_name(cell, word)) return {NAN, Number::Form::missing};
    }
    if (cell == "NA" || starts_with_error(cell)) return {NAN, Number::Form::missing};
    return {};
}

}  // namespace mote::text
