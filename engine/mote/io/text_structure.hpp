#pragma once

#include <vector>

#include <mote/io/input_file.hpp>

namespace mote::text {

/// What the first lines of a text table say about the rest.
struct Structure {
    char separator = ' ';
    std::vector<bool> numeric;       ///< for each cell of a row
    std::vector<std::string> names;  ///< likewise; none if there is no header
    std::size_t first_line = 0;      ///< of the rows

    struct Count {
        std::size_t rows;
        std::size_t line;
    };
    std::vector<Count> counts;  ///< whole numbers that stand alone above the rows; one of them must be right
    bool is_chemistry = false;  ///< a count, a comment, and rows that begin with a symbol
    std::vector<std::string> remarks;
};

/// Reads up to a few hundred lines.
Structure structure_of(InputFile& file);

/// The number on a line that holds nothing else.
std::optional<double> lone_number(std::string_view line);

}  // namespace mote::text
