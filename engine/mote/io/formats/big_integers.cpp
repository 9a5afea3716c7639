#include <fmt/core.h>

#include <mote/core/detail/names.hpp>
#include <mote/io/formats/big_integers.hpp>

namespace mote {

void BigIntegers::note(std::string_view cell, std::size_t row, std::size_t column, std::size_t line) {
    if (cell.find_first_not_of("+-0123456789") != std::string_view::npos) return;
    if (cell.starts_with('+')) cell.remove_prefix(1);
    Noted& noted = columns_.try_emplace(column, Noted{line}).first->second;
    std::int64_t as_signed = 0;
    std::uint64_t as_unsigned = 0;
    const bool is_signed = detail::parses(cell, as_signed);
    noted.fits_signed = noted.fits_signed && is_signed;
    noted.fits_unsigned = detail::parses(cell, as_unsigned) && noted.fits_unsigned;
    noted.rows.emplace_back(row, is_signed ? detail::word_of(as_signed) : as_unsigned);
}

bool BigIntegers::convert(const Noted& noted, Field& field, Table& table) {
    if (!noted.fits_signed && !noted.fits_unsigned) return false;
    std::vector<detail::Word> words(table.count);
    auto big = noted.rows.begin();
    for (std::size_t row = 0; row < table.count; ++row) {
        const double value = detail::load_real(field, table.row(row));
        if (big != noted.rows.end() && big->first == row) {
            words[row] = (big++)->second;
        } else if (std::abs(value) < 0x1p63 && value == std::floor(value) &&
                   (noted.fits_signed || value >= 0)) {
            words[row] = detail::word_of(static_cast<std::int64_t>(value));
        } else {
            return false;
        }
    }
    field.type = noted.fits_signed ? Scalar::i64 : Scalar::u64;
    for (std::size_t row = 0; row < table.count; ++row)
        std::memcpy(table.bytes.data() + (row * table.layout.stride) + field.offset, &words[row],
                    sizeof(detail::Word));
    return true;
}

void BigIntegers::apply_to(Table& table) const {
    for (const auto& [column, noted] : columns_) {
        if (!convert(noted, table.layout.fields[column], table))
            table.remarks.push_back(
                fmt::format("whole numbers beyond 2^53 were rounded, first at line {}, since not all of "
                            "their column fits 64-bit integers",
                            noted.first_line));
    }
}

}  // namespace mote
