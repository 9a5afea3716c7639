#pragma once

// Writes the rows of a buffer to .npy, CSV, PLY and .vtp files.

#include <filesystem>

#include <mote/inspect/matches.hpp>

namespace mote {

/// Selects the rows to export: those from index `first` on that pass the filter, up to `most` of them.
struct RowSelection {
    Filter filter;
    std::size_t first = 0;
    std::size_t most = no_index;
};

/// Copies the chosen rows to the host in batches, and calls `take(indices, bytes)` for each batch.
void for_each_batch(
    JobRunner& runner, const Elements& elements, const RowSelection& choice,
    const std::function<void(const std::vector<std::size_t>&, const std::vector<std::byte>&)>& take);

/// Writes the chosen rows as .npy, .csv, .ply or .vtp, according to the path's extension. Returns how many it
/// wrote.
std::size_t export_rows(JobRunner& runner, const Elements& elements, const RowSelection& choice,
                        const std::filesystem::path& path, bool hex = false);

/// Writes all the elements to an .npy file, keeping their shape and padding.
void write_npy(JobRunner& runner, const Elements& elements, const std::filesystem::path& path);

/// These return a line of CSV. Names and words are quoted where necessary, and cannot be taken for formulas.
std::string csv_header(const Layout& layout);
std::string csv_row(const Elements& elements, const std::byte* row, bool hex);

}  // namespace mote
