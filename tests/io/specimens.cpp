#include "io/specimens.hpp"

#include <fmt/ranges.h>
#include <lz4.h>
#include <lzf.h>
#include <zip.h>
#include <zlib.h>

#include <algorithm>
#include <cstdint>

#include "support/files.hpp"

namespace mote::test {
namespace {

template <class T>
std::string packed(const std::vector<T>& numbers, bool is_big_endian = false) {
    std::string bytes(bytes_of(numbers));
    for (std::size_t at = 0; is_big_endian && at < bytes.size(); at += sizeof(T))
        std::reverse(&bytes[at], &bytes[at] + sizeof(T));
    return bytes;
}

std::string base64_of(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        unsigned group = 0;
        for (std::size_t i = at; i < at + 3; ++i)
            group = (group << 8) | (i < bytes.size() ? static_cast<unsigned char>(bytes[i]) : 0U);
        for (std::size_t i = 0; i < 4; ++i)
            text += at + i <= bytes.size() ? digits[(group >> (18 - (6 * i))) & 63] : '=';
    }
    return text;
}

std::string compressed_block(std::string_view block, std::string_view compressor) {
    std::string made(128, ' ');
    uLongf size = made.size();
    if (compressor == "vtkLZ4DataCompressor") {
        size = static_cast<uLongf>(
            LZ4_compress_default(block.data(), made.data(), static_cast<int>(block.size()), 128));
    } else {
        compress(reinterpret_cast<Bytef*>(made.data()), &size, reinterpret_cast<const Bytef*>(block.data()),
                 block.size());
    }
    return made.substr(0, size);
}

/// Returns an array's header and data. Its blocks have 8 bytes, so that a point takes one and a half.
std::string vtk_binary_array(const std::vector<float>& values, const VtkXmlForm& form) {
    const std::string bytes = packed(values, form.is_big_endian);
    const auto header_of = [&](const std::vector<std::uint64_t>& sizes) {
        return form.has_wide_headers
                   ? packed(sizes, form.is_big_endian)
                   : packed(std::vector<std::uint32_t>(sizes.begin(), sizes.end()), form.is_big_endian);
    };
    const auto encoded = [&](const std::string& part) {
        return std::string_view(form.format) == "raw" ? part : base64_of(part);
    };
    if (*form.compressor == 0) return encoded(header_of({bytes.size()}) + bytes);
    std::vector<std::uint64_t> sizes{(bytes.size() + 7) / 8, 8, bytes.size() % 8};
    std::string blocks;
    for (std::size_t at = 0; at < bytes.size(); at += 8) {
        const std::string block = compressed_block(bytes.substr(at, 8), form.compressor);
        sizes.push_back(block.size());
        blocks += block;
    }
    return encoded(header_of(sizes)) + encoded(blocks);
}

}  // namespace

std::string gzip_of(std::string_view bytes) {
    const Scratch scratch;
    gzFile file = gzopen((scratch / "a.gz").c_str(), "wb");
    gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
    gzclose(file);
    return read_file(scratch / "a.gz");
}

std::string zip_of(const std::vector<std::pair<std::string, std::string>>& members, bool is_compressed) {
    const Scratch scratch;
    zip_t* archive = zip_open((scratch / "a.zip").c_str(), ZIP_CREATE, nullptr);
    for (const auto& [name, bytes] : members) {
        const zip_int64_t index =
            zip_file_add(archive, name.c_str(), zip_source_buffer(archive, bytes.data(), bytes.size(), 0), 0);
        zip_set_file_compression(archive, static_cast<zip_uint64_t>(index),
                                 is_compressed ? ZIP_CM_DEFLATE : ZIP_CM_STORE, 0);
    }
    zip_close(archive);
    return read_file(scratch / "a.zip");
}

std::string safetensors_specimen() {
    const std::string json =
        R"({"__metadata__":{"by":"hand"},"heat":{"dtype":"BF16","shape":[2],"data_offsets":[0,4]},)"
        R"("pos":{"dtype":"F32","shape":[2,3],"data_offsets":[4,28]}})";
    return packed<std::uint64_t>({json.size()}) + json + packed<std::uint16_t>({0x3f80, 0xc020}) +
           packed<float>({1, 2, 3, 4, 5, 6});
}

std::string legacy_vtk_specimen(bool is_binary, bool is_version_5) {
    const auto values = [&]<class T>(const std::vector<T>& numbers) {
        return (is_binary ? packed(numbers, true) : fmt::to_string(fmt::join(numbers, " "))) + '\n';
    };
    const std::string cells =
        is_version_5 ? "CELLS 3 2\nOFFSETS vtktypeint64\n" + values(std::vector<std::int64_t>{0, 1, 2}) +
                           "CONNECTIVITY vtktypeint64\n" + values(std::vector<std::int64_t>{0, 1})
                     : "CELLS 2 4\n" + values(std::vector{1, 0, 1, 1});
    return fmt::format("# vtk DataFile Version {}\nASCII\n{}\nDATASET UNSTRUCTURED_GRID\n",
                       is_version_5 ? "5.1" : "3.0", is_binary ? "BINARY" : "ASCII") +
           "FIELD FieldData 1\nTIME 1 1 double\n" + values(std::vector{0.5}) + "POINTS 2 float\n" +
           values(std::vector<float>{1, 2, 3, 4, 5, 6}) + "METADATA\nINFORMATION 0\n\n" + cells +
           "CELL_TYPES 2\n" + values(std::vector{1, 1}) +
           "CELL_DATA 2\nSCALARS area float\nLOOKUP_TABLE default\n" + values(std::vector<float>{9, 9}) +
           "POINT_DATA 2\nVECTORS velocity double\n" + values(std::vector<double>{7, 8, 9, 10, 11, 12}) +
           "FIELD FieldData 1\nmy%20id 1 2 int\n" + values(std::vector{0x0a0d0a0d, 32});
}

std::string vtu_specimen(const VtkXmlForm& form) {
    const std::string format = form.format;
    std::string appended;
    const auto array = [&](const char* name, const std::vector<float>& values) {
        const std::string start = fmt::format(
            R"(<DataArray type="Float32" Name="{}" NumberOfComponents="{}" format=)", name, values.size());
        if (format == "ascii")
            return fmt::format("{}\"ascii\">{}</DataArray>\n", start, fmt::join(values, " "));
        if (format == "binary")
            return fmt::format("{}\"binary\">\n  {}\n</DataArray>\n", start, vtk_binary_array(values, form));
        const std::size_t offset = appended.size();
        appended += vtk_binary_array(values, form);
        return fmt::format("{}\"appended\" offset=\"{}\"/>\n", start, offset);
    };
    std::string text = fmt::format(
        "<?xml version=\"1.0\"?>\n<VTKFile type=\"UnstructuredGrid\" byte_order=\"{}Endian\" "
        "header_type=\"UInt{}\" compressor=\"{}\">\n",
        form.is_big_endian ? "Big" : "Little", form.has_wide_headers ? 64 : 32, form.compressor);
    text += "<UnstructuredGrid><FieldData>" + array("TimeValue", {0.5F}) +
            "</FieldData><Piece NumberOfPoints=\"0\"/>";
    for (const float x : {1.0F, 4.0F}) {
        text += "<Piece NumberOfPoints=\"1\"><PointData>" + array("heat", {10 * x});
        text += "</PointData><Points>" + array("Points", {x, x + 1, x + 2}) + "</Points></Piece>\n";
    }
    text += "</UnstructuredGrid>\n";
    if (!appended.empty())
        text += fmt::format("<AppendedData encoding=\"{}\">\n_{}\n</AppendedData>\n", format, appended);
    return text + "</VTKFile>\n";
}

std::vector<VtkXmlForm> every_vtk_xml_form() {
    std::vector<VtkXmlForm> forms{{}};
    for (const char* format : {"binary", "raw", "base64"}) {
        for (const char* compressor : {"", "vtkZLibDataCompressor", "vtkLZ4DataCompressor"}) {
            for (int bits = 0; bits < 4; ++bits)
                forms.push_back({format, compressor, bits % 2 == 1, bits >= 2});
        }
    }
    return forms;
}

std::string pcd_specimen(const std::string& encoding) {
    const std::string header =
        "# .PCD v0.7\nVERSION 0.7\nFIELDS rgb _ x y z\nSIZE 4 1 4 4 4\nTYPE F U F F F\nCOUNT 1 2 1 1 1\n"
        "WIDTH 2\nHEIGHT 1\nPOINTS 2\nDATA " +
        encoding + '\n';
    if (encoding == "ascii") return header + "16711680 1 2 3\n3.57331108e-43 4 5 6\n";
    if (encoding == "binary")
        return header + packed<int>({0xff0000}) + ".." + packed<float>({1, 2, 3}) + packed<int>({0xff}) +
               ".." + packed<float>({4, 5, 6});
    const std::string columns = packed<int>({0xff0000, 0xff}) + packed<float>({1, 4, 2, 5, 3, 6});
    std::string data(128, ' ');
    data.resize(lzf_compress(columns.data(), 32, data.data(), 128));
    return header + packed<std::uint32_t>({static_cast<std::uint32_t>(data.size()), 32}) + data;
}

std::string tipsy_specimen(bool is_big_endian, bool is_padded) {
    return packed<double>({0.5}, is_big_endian) + packed<int>({2, 3, 1, 0, 1}, is_big_endian) +
           (is_padded ? "pad." : "") +
           packed<float>({0.25, 1, 2, 3, 7, 8, 9, 20, 21, 22, 23, 24, 0.75, 4, 5, 6, 7, 8, 9, 30, 31, 32, 33},
                         is_big_endian);
}

std::string gsd_specimen() {
    const std::vector<std::string> names{"configuration/step", "configuration/box", "particles/N",
                                         "particles/types",    "particles/typeid",  "particles/position",
                                         "particles/velocity"};
    constexpr std::size_t header_bytes = 256;
    constexpr std::size_t index_entries = 16;
    std::string list = fmt::to_string(fmt::join(names, std::string_view("\0", 1)));
    list.resize(192);
    std::string index;
    std::string data;
    const std::size_t data_offset = header_bytes + (32 * index_entries) + list.size();
    const auto chunk = [&](std::uint64_t frame, std::uint16_t name, std::uint16_t type, std::uint64_t rows,
                           std::uint32_t width, const std::string& bytes) {
        index += packed<std::uint64_t>({frame, rows, data_offset + data.size()}) +
                 packed<std::uint32_t>({width}) + packed<std::uint16_t>({name, type});
        data += bytes;
    };
    chunk(0, 1, 9, 6, 1, packed<float>({10, 20, 30, 0.5, 0, 0}));
    chunk(0, 2, 3, 1, 1, packed<int>({2}));
    chunk(0, 3, 5, 2, 4, std::string("oil\0gas\0", 8));
    chunk(0, 4, 3, 2, 1, packed<int>({1, 0}));
    chunk(0, 5, 9, 2, 3, packed<float>({1, 2, 3, 4, 5, 6}));
    chunk(1, 0, 4, 1, 1, packed<std::uint64_t>({100}));
    chunk(1, 6, 9, 2, 3, packed<float>({7, 8, 9, 7, 8, 9}));
    chunk(2, 0, 4, 1, 1, packed<std::uint64_t>({200}));
    chunk(2, 2, 3, 1, 1, packed<int>({1}));
    chunk(2, 5, 9, 1, 3, packed<float>({-1, -2, -3}));
    index.resize(32 * index_entries);
    std::string header = packed<std::uint64_t>({0x65df65df65df65df, header_bytes, index_entries,
                                                header_bytes + index.size(), 3}) +
                         packed<int>({0x10004, 0x20000});
    header.resize(112);
    header += "hoomd";
    header.resize(header_bytes);
    return header + index + list + data;
}

std::string lammps_frame(int step, double z) {
    return fmt::format(
        "ITEM: TIMESTEP\n{0}\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n0 10\n0 10\n0 10\n"
        "ITEM: ATOMS id type x y z\n2 1 1 2 {1:.2f}\n1 2 4 5 {1:.2f}\n",
        step, z);
}

}  // namespace mote::test
