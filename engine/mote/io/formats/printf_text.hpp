#pragma once

// Reads what programs print with printf: lines whose numbers stand among labels and brackets.

#include <mote/io/formats/text_structure.hpp>
#include <mote/io/table.hpp>

namespace mote {

/// The form that most of a file's first lines have, as `PrintedLine` sees them.
struct PrintedForm {
    std::string pattern;
    std::string first_row;
    std::size_t first_line = 0;  ///< the number of that row's line

    /// Returns nothing unless most lines have their numbers in the same brackets or after the same signs.
    static std::optional<PrintedForm> of(InputFile& file);
    /// Whether reading these lines as a table of cells would lose numbers, or mistake the positions.
    [[nodiscard]] bool is_better_than(const text::Structure& table) const;
};

/// Reads such a file. The labels name the columns. An index, such as the 3 of "3:" or "p[3]", comes last as
/// "id".
Table read_printf_text(InputFile& file, const PrintedForm& form);

}  // namespace mote
