#pragma once

#include <map>

#include <mote/io/table.hpp>

namespace mote {

/// Keeps the whole numbers of a text table that are too large for a double to hold exactly, such as 64-bit
/// ids.
class BigIntegers {
public:
    /// Notes a cell whose magnitude is 2^53 or more. It is ignored unless it is written as a whole number.
    void note(std::string_view cell, std::size_t row, std::size_t column, std::size_t line);
    /// Turns each column of doubles that has such a number into 64-bit integers. If some of its values do not
    /// fit those, it stays, and gets a remark.
    void apply_to(Table& table) const;

private:
    struct Noted {
        std::size_t first_line = 0;
        bool fits_signed = true;
        bool fits_unsigned = true;
        std::vector<std::pair<std::size_t, detail::Word>> rows;
    };
    static bool convert(const Noted& noted, Field& field, Table& table);

    std::map<std::size_t, Noted> columns_;
};

}  // namespace mote
