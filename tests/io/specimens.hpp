#pragma once

// Small files of each binary format, built byte by byte. Unless a function says otherwise, they hold the
// points (1, 2, 3) and (4, 5, 6).

#include <string>
#include <utility>
#include <vector>

namespace mote::test {

inline std::vector<double> two_points() {
    return {1, 2, 3, 4, 5, 6};
}

std::string gzip_of(std::string_view bytes);
/// Returns a zip archive with these names and contents.
std::string zip_of(const std::vector<std::pair<std::string, std::string>>& members, bool is_compressed);
/// The points are the tensor "pos", and there is also "heat", which is bf16.
std::string safetensors_specimen();

/// The points have the vector "velocity" and the scalar "my id". There are cells with data of their own.
std::string legacy_vtk_specimen(bool is_binary, bool is_version_5);

struct VtkXmlForm {
    const char* format = "ascii";  ///< or "binary", "raw" or "base64", of which the last two are appended
    const char* compressor = "";
    bool is_big_endian = false;
    bool has_wide_headers = false;
};
/// Each point is a piece of its own, and has the scalar "heat". The time is 0.5.
std::string vtu_specimen(const VtkXmlForm& form);
std::vector<VtkXmlForm> every_vtk_xml_form();

/// The points are red and blue.
std::string pcd_specimen(const std::string& encoding);
/// The first point is gas, and the second a star.
std::string tipsy_specimen(bool is_big_endian, bool is_padded);
/// There are three frames. The second stores only velocities, and the third has a single particle.
std::string gsd_specimen();

/// Returns a frame of two atoms, whose z is `z`.
std::string lammps_frame(int step, double z = 3.25);

}  // namespace mote::test
