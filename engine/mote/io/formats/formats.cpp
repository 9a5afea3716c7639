#include <fmt/core.h>

#include <algorithm>

#include <mote/io/formats/formats.hpp>
#include <mote/io/formats/readers.hpp>

namespace mote {
namespace {

/// The formats that declare themselves, from the surest signature to the least sure.
constexpr std::array<Format, 12> declared_formats{{{is_npy, open_npy},
                                                   {is_zip, open_npz},
                                                   {is_hdf5, open_hdf5},
                                                   {is_gsd, open_gsd},
                                                   {is_safetensors, open_safetensors},
                                                   {is_ply, open_ply},
                                                   {is_legacy_vtk, open_legacy_vtk},
                                                   {is_xml_vtk, open_xml_vtk},
                                                   {is_lammps_dump, open_lammps_dump},
                                                   {is_pcd, open_pcd},
                                                   {is_tipsy, open_tipsy},
                                                   {is_xyz, open_xyz}}};
constexpr Format raw_format{nullptr, open_raw};
constexpr Format text_format{nullptr, open_text};

/// What a file with each extension should be, for the message when it is not.
struct Expectation {
    std::string_view extensions;
    const char* complaint;  ///< null if text tables have these extensions too
};
constexpr std::array<Expectation, 11> expectations{
    {{" npy ", "byte 0: it is not an .npy file; write one with numpy.save"},
     {" npz ", "byte 0: it is not a zip archive; write one with numpy.savez"},
     {" ply ", "line 1: it does not begin with 'ply' and a format"},
     {" vtk ", "line 1: it does not begin with '# vtk DataFile'"},
     {" vtu vtp vts pvtu pvtp pvts pvd ", "line 1: it does not begin with a VTKFile element"},
     {" h5 hdf5 h5md h5part ", "byte 0: it lacks the signature of HDF5"},
     {" gsd ", "byte 0: it lacks the signature of GSD"},
     {" safetensors ", "byte 0: it does not begin with a safetensors header"},
     {" tipsy ", "byte 0: it does not begin with a Tipsy header whose counts add up"},
     {" pcd ", "line 1: it does not begin with a PCD header"},
     {" xyz extxyz lammpstrj dump ", nullptr}}};

const Expectation* expectation_for(std::string_view extension) {
    const auto* found = std::ranges::find_if(expectations, [&](const Expectation& each) {
        return each.extensions.find(fmt::format(" {} ", extension)) != std::string_view::npos;
    });
    return found == expectations.end() ? nullptr : found;
}

const Format* declared_format_of(InputFile& file) {
    const auto* found = std::ranges::find_if(declared_formats, [&](const Format& format) {
        file.rewind();
        return format.matches(file);
    });
    return found == declared_formats.end() ? nullptr : found;
}

class OneTable final : public Trajectory {
public:
    OneTable(const DataFile& file, const char* format, TableReader reader)
        : Trajectory(file, format), reader_(std::move(reader)) {
        add_frame({});
    }

private:
    [[nodiscard]] Table read_frame(std::size_t /*frame*/, std::size_t /*buffer*/,
                                   const ReadOptions& options) const override {
        InputFile file = file_.open(options.progress);
        Table table = reader_(file);
        std::ignore = file.size();  // gzip's checksum is at its end
        return table;
    }

    TableReader reader_;
};

}  // namespace

bool is_binary(std::string_view head) {
    return std::ranges::any_of(
        head, [](unsigned char byte) { return byte < ' ' && (byte < '\t' || byte > '\r') && byte != 0x1a; });
}

bool is_hdf5(InputFile& file) {
    // The signature may follow a block of the writer's own, as it does in MATLAB's files.
    const std::string_view head = file.peek(signature_bytes);
    return std::ranges::any_of(std::array<std::size_t, 4>{0, 512, 1024, 2048}, [&](std::size_t offset) {
        return offset < head.size() && head.substr(offset).starts_with("\x89HDF\r\n\x1a\n");
    });
}

std::shared_ptr<Trajectory> one_table(const DataFile& file, const char* format, TableReader reader) {
    return std::make_shared<OneTable>(file, format, std::move(reader));
}

const Format& format_of(const DataFile& file, const ReadOptions& options) {
    InputFile input = file.open();
    const std::string head(input.peek(signature_bytes));
    if (head.empty()) throw CutShort("it is empty");
    if (options.layout) {
        if (options.offset == 0 && (is_npy(input) || is_ply(input)))
            throw Malformed(
                "it has a header that gives its layout; leave out --layout, or skip the header with "
                "--offset");
        return raw_format;
    }
    const std::string extension = extension_of(file.path());
    const Format* declared = declared_format_of(input);
    // Some foreign text formats begin with a count and a title, as XYZ does.
    if (declared == nullptr || declared->open == open_xyz) refuse_foreign_format(head, extension);
    if (declared != nullptr) return *declared;

    if (const Expectation* expected = expectation_for(extension);
        expected != nullptr && expected->complaint != nullptr)
        throw Malformed(expected->complaint);
    if (is_binary(head))
        throw Malformed(
            "it is binary, with no header that mote knows; describe it, as in --layout x:f32,y:f32,z:f32");
    return text_format;
}

bool has_known_signature(const std::filesystem::path& path) try {
    InputFile file = DataFile(path).open();
    return declared_format_of(file) != nullptr;
} catch (const Malformed&) {
    return false;
}

bool is_data_extension(std::string_view extension) {
    return expectation_for(extension) != nullptr;
}

}  // namespace mote
