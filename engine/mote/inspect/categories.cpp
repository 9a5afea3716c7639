#include <algorithm>

#include <mote/inspect/categories.hpp>
#include <mote/inspect/elements.hpp>

namespace mote {
namespace {

/// Returns the atomic number of the element with this symbol, or 0 if there is none.
std::int64_t atomic_number(std::string_view symbol) {
    constexpr std::string_view two_letters_each =
        "H HeLiBeB C N O F NeNaMgAlSiP S ClArK CaScTiV CrMnFeCoNiCuZnGaGeAsSeBrKrRbSrY ZrNbMoTcRuRhPdAgCd"
        "InSnSbTeI XeCsBaLaCePrNdPmSmEuGdTbDyHoErTmYbLuHfTaW ReOsIrPtAuHgTlPbBiPoAtRnFrRaAcThPaU NpPuAmCm"
        "BkCfEsFmMdNoLrRfDbSgBhHsMtDsRgCnNhFlMcLvTsOg";
    for (std::size_t at = 0; symbol.size() <= 2 && at < two_letters_each.size(); at += 2) {
        if (symbol == two_letters_each.substr(at, two_letters_each[at + 1] == ' ' ? 1 : 2))
            return static_cast<std::int64_t>(at / 2) + 1;
    }
    return 0;
}

}  // namespace

std::optional<std::int64_t> Categories::code_of(std::string_view name) const {
    const auto found = std::ranges::find_if(names, [&](const auto& entry) { return entry.second == name; });
    return found == names.end() ? std::nullopt : std::optional(found->first);
}

std::int64_t code_of_word(std::string_view word) {
    if (const std::int64_t number = atomic_number(word); number != 0 || word.empty()) return number;
    std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a, by Fowler, Noll and Vo
    for (const char letter : word) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
    // A double holds the result exactly, and its top bit keeps it apart from the atomic numbers.
    constexpr std::uint64_t top_bit = std::uint64_t{1} << 52;
    return static_cast<std::int64_t>(top_bit | ((hash ^ (hash >> 52)) % top_bit));
}

const Categories* Elements::categories_of(const Field& field) const {
    const auto found = categories.find(field.offset);
    return found == categories.end() ? nullptr : found->second.get();
}

std::optional<std::string> Elements::word_in(const Field& field, const std::byte* row) const {
    const Categories* known = categories_of(field);
    if (known == nullptr || !known->are_words) return std::nullopt;
    const auto found =
        known->names.find(static_cast<std::int64_t>(detail::load_word(field.type, row + field.offset)));
    return found == known->names.end() ? std::nullopt : std::optional(found->second);
}

std::string Elements::text_of(const Field& field, const std::byte* row) const {
    return word_in(field, row).value_or(detail::format_field(field, row));
}

}  // namespace mote
