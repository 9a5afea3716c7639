#pragma once

// The list of file formats, and the choice among them.

#include <mote/io/trajectory.hpp>

namespace mote {

struct Format {
    /// Says whether a file is in this format. It may read on from the start, as far as it needs.
    bool (*matches)(InputFile& file);
    std::shared_ptr<Trajectory> (*open)(const DataFile& file, const ReadOptions& options);
};

/// Returns the format of a file. That is raw binary if the options give a layout, and a text table if the
/// file is text with no signature. Throws Malformed for any other file that mote cannot read.
const Format& format_of(const DataFile& file, const ReadOptions& options);

/// Whether a file has the signature of a format that mote reads.
bool has_known_signature(const std::filesystem::path& path);
/// Whether files with this extension are expected to have such a signature.
bool is_data_extension(std::string_view extension);

/// Throws Malformed, with the format's name and a way to convert it, if the file is in a known format that
/// mote does not read.
void refuse_foreign_format(std::string_view head, std::string_view extension);

}  // namespace mote
