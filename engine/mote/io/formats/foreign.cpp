// Recognises formats that mote does not read, so that its refusal can say how to convert them.
#include <fmt/core.h>

#include <algorithm>

#include <mote/io/formats/formats.hpp>

namespace mote {
namespace {

using namespace std::string_view_literals;

struct ForeignFormat {
    const char* name;
    const char* advice;
    std::vector<std::string_view> signatures;
    std::string_view extensions;
    /// For a text format, words of which each begins one of its first lines.
    std::vector<std::string_view> line_starts;
};

std::vector<ForeignFormat> foreign_formats() {
    constexpr const char* by_ase = "convert it with `ase convert FILE out.extxyz`";
    constexpr const char* by_mdanalysis = "convert it to XYZ with MDAnalysis or VMD";
    constexpr const char* by_meshio = "convert it to PLY, as with `meshio convert FILE out.ply`";
    constexpr const char* by_pandas = "load it in pandas, and save it with to_csv";
    constexpr const char* by_numpy = "load it in Python, and save its arrays with numpy.savez";
    return {
        {"UTF-16", "save it as UTF-8", {"\xff\xfe", "\xfe\xff"}},
        {"a LAS or LAZ point cloud", "convert it with `pdal translate FILE out.ply`", {"LASF"}, " las laz "},
        {"an E57 scan", "convert it with `pdal translate FILE out.ply`", {"ASTM-E57"}},
        {"Houdini's bgeo",
         "convert it to PLY with Houdini's gconvert or Partio's partconv",
         {"Bgeo", "\x7fNSJb", "PGEOMETRY", "scf1"},
         " bgeo geo "},
        {"an OpenVDB file", "export its points as PLY", {" BDV"}},
        {"a PDB structure", by_ase, {}, " pdb ent ", {"ATOM      1 "}},
        {"a PDB structure", by_ase, {}, "", {"HETATM    1 "}},
        {"a GROMACS GRO structure", by_ase, {}, " gro "},
        {"a CIF structure", by_ase, {}, " cif mmcif "},
        {"a GROMACS XTC or TRR trajectory", by_mdanalysis, {"\0\0\x07\xcb"sv, "\0\0\x07\xc9"sv}, " xtc trr "},
        {"a DCD trajectory", by_mdanalysis, {"T\0\0\0CORD"sv, "\0\0\0TCORD"sv}, " dcd "},
        {"classic NetCDF",
         "convert it to HDF5 with `nccopy -k nc4 FILE out.h5`",
         {"CDF\1", "CDF\2", "CDF\5"}},
        {"a binary LAMMPS dump",
         "convert it with LAMMPS's tool binary2txt",
         {"\370\377\377\377\377\377\377\377DUMP", "\366\377\377\377\377\377\377\377DUMP"}},
        {"a LAMMPS dump in the style cfg or yaml",
         "write it in the style custom",
         {"Number of particles =", "---\ncreator: LAMMPS"}},
        {"a LAMMPS data file", "write a dump of it with LAMMPS's write_dump", {"LAMMPS data file"}},
        {"an OBJ mesh", by_meshio, {}, " obj ", {"v ", "f 1"}},
        {"an STL mesh", by_meshio, {}, " stl "},
        {"a glTF scene", "export its mesh as PLY", {"glTF"}, " gltf glb "},
        {"a pickle, such as PyTorch's .pt",
         "unpickling can run code, so save its tensors with safetensors or numpy.savez",
         {"\x80\x02\x8a\x0a", "\200\002c", "\200\003c", "\x80\x04\x95", "\x80\x05\x95"},
         " pt pth pkl pickle "},
        {"a Parquet table", by_pandas, {"PAR1"}, " parquet "},
        {"an Arrow table", by_pandas, {"ARROW1"}},
        {"a spreadsheet", "save it as CSV", {"\xd0\xcf\x11\xe0"}},
        {"a MATLAB file", "save it with -v7.3, which is HDF5", {"MATLAB 5.0"}},
        {"a FITS file", by_numpy, {"SIMPLE  ="}},
        {"an ADIOS file", "write it as HDF5, as with openpmd-pipe", {"ADIOS-BP"}},
        {"a picture", by_numpy, {"\x89PNG", "\xff\xd8\xff", "GIF8", "II*\0"sv, "MM\0*"sv}},
        {"a PDF document", "export its table as CSV", {"%PDF-"}},
        {"compressed with Zstandard", "unpack it with unzstd", {"\x28\xb5\x2f\xfd"}},
        {"compressed with xz", "unpack it with unxz", {"\3757zXZ"}},
        {"compressed with bzip2", "unpack it with bunzip2", {"BZh91AY", "BZh61AY", "BZh11AY"}},
        {"compressed with gzip twice", "unpack it with gunzip", {"\x1f\x8b\x08"}}};
}

}  // namespace

void refuse_foreign_format(std::string_view head, std::string_view extension) {
    const std::string lines = '\n' + std::string(head);
    const auto begins_the_file = [&](std::string_view signature) { return head.starts_with(signature); };
    const auto begins_a_line = [&](std::string_view word) {
        return lines.find('\n' + std::string(word)) != std::string::npos;
    };
    for (const ForeignFormat& format : foreign_formats()) {
        if (std::ranges::any_of(format.signatures, begins_the_file) ||
            format.extensions.find(fmt::format(" {} ", extension)) != std::string_view::npos ||
            (!format.line_starts.empty() && std::ranges::all_of(format.line_starts, begins_a_line)))
            throw Malformed(
                fmt::format("it is {}, which mote does not read; {}", format.name, format.advice));
    }
}

}  // namespace mote
