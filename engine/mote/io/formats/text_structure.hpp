#pragma once

// Detects how a text table is laid out, before its rows are read.

#include <vector>

#include <mote/io/input_file.hpp>

namespace mote::text {

/// The format of a text table, as detected from its first lines.
struct Structure {
    char separator = ' ';
    std::vector<bool> numeric;       ///< for each cell of a row, whether it holds a number
    std::vector<std::string> names;  ///< each cell's column name, or empty if there is no header
    std::size_t first_line = 0;      ///< the line number of the first row
    std::size_t header_line = 0;     ///< that of the header, or 0

    /// A whole number alone on a line above the rows, which may announce how many rows follow.
    struct Count {
        std::size_t rows;
        std::size_t line;
    };
    std::vector<Count> counts;  ///< if there are any, one of them must match the number of rows
    /// True for a count above rows that begin with a word, as in an XYZ file that has gained a line.
    bool is_chemistry = false;
    std::vector<std::size_t> words;  ///< the indices of the cells that hold words
    std::vector<std::string> remarks;
};

/// Detects the structure of a text table by reading up to a few hundred lines of `file`.
Structure structure_of(InputFile& file);

/// Returns the number on a line that holds nothing else, or `nullopt` for any other line.
std::optional<double> lone_number(std::string_view line);

}  // namespace mote::text
