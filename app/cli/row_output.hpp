#pragma once

#include <mote/io/export.hpp>

#include "cli/files.hpp"

namespace mote::app {

/// Sends the rows of `mote dump` to standard output as a table or as CSV, or to a file.
class RowOutput {
public:
    explicit RowOutput(const DumpOptions& options) : options_(options) {}

    /// Gives the chosen rows of a buffer. With `step`, they get a column for it, and more may follow.
    void add(const Elements& elements, const RowSelection& choice, std::optional<std::uint64_t> step = {});
    /// Writes the file of all steps, if one is wanted.
    void finish();

private:
    void print_header(const Elements& elements, bool has_step);
    void print_rows(const Elements& elements, const std::vector<std::size_t>& indices,
                    const std::vector<std::byte>& rows, std::optional<std::uint64_t> step) const;
    /// Keeps the aliases and categories of a step, for the rows of all steps, which have the step in front.
    void keep_names(const Elements& elements);
    void keep_rows(const Layout& layout, const std::vector<std::byte>& rows, std::uint64_t step);
    void write_file(const Elements& elements, const RowSelection& choice);

    const DumpOptions& options_;
    JobRunner runner_;
    std::optional<Layout> layout_;  // of the first rows, which all later ones must share
    std::size_t index_width_ = 0;
    std::vector<std::byte> kept_;  // for a file: each row with its step in front
    std::vector<Field> aliases_;
    FieldCategories categories_;
};

}  // namespace mote::app
