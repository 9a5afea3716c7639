#pragma once

// The two entry points of each format's reader, as `Format` describes them. All throw Malformed on bad input.

#include <mote/io/trajectory.hpp>

namespace mote {

/// How many bytes at the start of a file are searched for a signature.
inline constexpr std::size_t signature_bytes = 4096;

/// Returns whether the start of a file has control characters that do not occur in text.
bool is_binary(std::string_view head);

/// Makes the Trajectory of a file that is a single table, which `reader` reads from its start.
using TableReader = std::function<Table(InputFile&)>;
std::shared_ptr<Trajectory> one_table(const DataFile& file, const char* format, TableReader reader);

bool is_npy(InputFile& file);
std::shared_ptr<Trajectory> open_npy(const DataFile& file, const ReadOptions& options);

bool is_zip(InputFile& file);
std::shared_ptr<Trajectory> open_npz(const DataFile& file, const ReadOptions& options);

bool is_safetensors(InputFile& file);
std::shared_ptr<Trajectory> open_safetensors(const DataFile& file, const ReadOptions& options);

bool is_hdf5(InputFile& file);
std::shared_ptr<Trajectory> open_hdf5(const DataFile& file, const ReadOptions& options);

bool is_gsd(InputFile& file);
std::shared_ptr<Trajectory> open_gsd(const DataFile& file, const ReadOptions& options);

bool is_tipsy(InputFile& file);
std::shared_ptr<Trajectory> open_tipsy(const DataFile& file, const ReadOptions& options);

bool is_ply(InputFile& file);
std::shared_ptr<Trajectory> open_ply(const DataFile& file, const ReadOptions& options);

bool is_pcd(InputFile& file);
std::shared_ptr<Trajectory> open_pcd(const DataFile& file, const ReadOptions& options);

bool is_legacy_vtk(InputFile& file);
std::shared_ptr<Trajectory> open_legacy_vtk(const DataFile& file, const ReadOptions& options);

bool is_xml_vtk(InputFile& file);
std::shared_ptr<Trajectory> open_xml_vtk(const DataFile& file, const ReadOptions& options);

bool is_lammps_dump(InputFile& file);
std::shared_ptr<Trajectory> open_lammps_dump(const DataFile& file, const ReadOptions& options);

bool is_xyz(InputFile& file);
std::shared_ptr<Trajectory> open_xyz(const DataFile& file, const ReadOptions& options);

/// Opens a text table, such as CSV, whose structure has to be guessed.
std::shared_ptr<Trajectory> open_text(const DataFile& file, const ReadOptions& options);
/// Opens binary data with the layout, offset, shape and pitch that `options` gives.
std::shared_ptr<Trajectory> open_raw(const DataFile& file, const ReadOptions& options);

}  // namespace mote
