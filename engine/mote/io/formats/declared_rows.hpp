#pragma once

// Parses rows of text whose columns a header has declared, as in LAMMPS dumps, XYZ and PCD.

#include <mote/io/formats/text_cells.hpp>
#include <mote/io/table.hpp>

namespace mote {

struct DeclaredColumn {
    enum class Kind : std::uint8_t {
        number,
        word,     ///< it becomes categories, which come after all numbers
        logical,  ///< T or F, which become 1 and 0
        colour,   ///< PCD's four bytes, written as an integer or as the float with the same bits
        skipped,
    };

    std::string name;
    Scalar type = Scalar::f64;
    Kind kind = Kind::number;

    static DeclaredColumn of_words(std::string name) { return {std::move(name), Scalar::i64, Kind::word}; }
};

/// Returns the next line that is neither blank nor a comment, or `nullopt` at the end of the file.
std::optional<std::string_view> next_filled_line(InputFile& file);
/// Returns the cells of that line, and leaves the file where it was.
std::vector<std::string> peek_cells(InputFile& file);

/// Reads `rows` rows. The table also gets the `extra` fields, which the caller must fill in.
Table read_declared_rows(InputFile& file, const std::vector<DeclaredColumn>& columns, std::size_t rows,
                         const std::vector<DeclaredColumn>& extra = {});

/// Throws Malformed with the number of the line that was read last.
[[noreturn]] void fail_at_line(const InputFile& file, std::string_view cause);

}  // namespace mote
