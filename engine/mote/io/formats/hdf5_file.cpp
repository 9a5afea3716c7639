#include <fmt/core.h>
#include <lzf.h>

#include <algorithm>
#include <numeric>

#include <mote/io/formats/hdf5_file.hpp>
#include <mote/io/formats/hdf5_types.hpp>

namespace mote {
namespace {

std::recursive_mutex& library_mutex() {
    static std::recursive_mutex mutex;
    return mutex;
}

/// Throws Malformed with the most specific of the reasons that the library has recorded.
[[noreturn]] void fail_in_library(std::string_view what) {
    std::string reason;
    const auto take_first = [](unsigned /*depth*/, const H5E_error2_t* error, void* to) -> herr_t {
        auto& text = *static_cast<std::string*>(to);
        const std::string_view own = error->desc != nullptr ? error->desc : "";
        if (text.empty() || own.starts_with("required filter")) text = own;
        return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take_first, &reason);
    const char* advice = reason.starts_with("bad version number")
                             ? "; it may be from a newer HDF5 than mote was built with, so write it without "
                               "libver='latest', or convert it with h5repack"
                             : "";
    throw Malformed(
        fmt::format("HDF5 cannot read {}: {:.200}{}", what, reason.substr(0, reason.find('\n')), advice));
}

std::string described(const std::string& path) {
    return fmt::format("'{}'", path.empty() ? "/" : excerpt(path));
}

/// Unpacks a chunk that h5py compressed with LZF, for which libhdf5 has no filter of its own.
std::size_t unpack_lzf_chunk(unsigned flags, std::size_t option_count, const unsigned* options,
                             std::size_t packed_size, std::size_t* buffer_size, void** buffer) {
    if ((flags & H5Z_FLAG_REVERSE) == 0 || option_count < 3 || packed_size == 0) return 0;
    const unsigned chunk_size = options[2];
    void* unpacked = H5allocate_memory(chunk_size, false);
    const unsigned size = unpacked == nullptr ? 0
                                              : lzf_decompress(*buffer, static_cast<unsigned>(packed_size),
                                                               unpacked, chunk_size);
    if (size != 0) {
        std::swap(*buffer, unpacked);
        *buffer_size = chunk_size;
    }
    H5free_memory(unpacked);
    return size;
}

Hdf5Id open_for_reading(const std::filesystem::path& path) {
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);  // or it prints every error
    constexpr H5Z_filter_t lzf_number = 32000;
    const H5Z_class2_t lzf{H5Z_CLASS_T_VERS, lzf_number, 0, 1, "lzf", nullptr, nullptr, unpack_lzf_chunk};
    H5Zregister(&lzf);
    const Hdf5Id access(H5Pcreate(H5P_FILE_ACCESS), "it");
    H5Pset_file_locking(access, false, true);  // a lock would stop the program that writes the file
    hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, access);
    // A writer in the single-writer, multiple-reader mode marks its file as open until it ends.
    if (file < 0) file = H5Fopen(path.c_str(), H5F_ACC_RDONLY | H5F_ACC_SWMR_READ, access);
    return {file >= 0 ? file : H5Fopen(path.c_str(), H5F_ACC_RDONLY, access), "it"};
}

herr_t collect_name(hid_t /*group*/, const char* name, const H5L_info_t* /*link*/, void* names) {
    auto& list = *static_cast<std::vector<std::string>*>(names);
    list.emplace_back(name);
    return list.size() > Trajectory::max_frames ? 1 : 0;
}

/// Reads strings of fixed or variable length through `read(memory_type, destination)`.
template <class Read>
std::vector<std::string> read_strings(hid_t type, std::size_t count, const Read& read) {
    std::vector<std::string> strings;
    if (H5Tis_variable_str(type) > 0) {
        const Hdf5Id pointer_type(H5Tcopy(H5T_C_S1), "a string");
        H5Tset_size(pointer_type, H5T_VARIABLE);
        H5Tset_cset(pointer_type, H5Tget_cset(type));
        const MemoryBytes memory(checked_product(count, sizeof(char*)));
        read(pointer_type, memory.data());
        for (char* pointer : std::span(reinterpret_cast<char**>(memory.data()), count)) {
            strings.emplace_back(pointer != nullptr ? pointer : "");
            H5free_memory(pointer);
        }
        return strings;
    }
    const std::size_t length = H5Tget_size(type);
    const MemoryBytes memory(checked_product(count, length));
    read(type, memory.data());
    for (std::size_t i = 0; i < count; ++i) {
        std::string_view padded(reinterpret_cast<const char*>(memory.data()) + (i * length), length);
        padded = padded.substr(0, padded.find('\0'));
        strings.emplace_back(padded.substr(0, padded.find_last_not_of(' ') + 1));
    }
    return strings;
}

/// Opens an attribute, and returns it with the number of its values, unless it is missing or very long.
std::optional<std::pair<Hdf5Id, std::size_t>> open_attribute(hid_t object, const char* name) {
    if (H5Aexists(object, name) <= 0) return std::nullopt;
    const Hdf5Id attribute(H5Aopen(object, name, H5P_DEFAULT), name);
    const hssize_t count = H5Sget_simple_extent_npoints(Hdf5Id(H5Aget_space(attribute), name));
    if (count <= 0 || count > 1 << 16) return std::nullopt;
    return std::pair{attribute, static_cast<std::size_t>(count)};
}

}  // namespace

Hdf5Id::Hdf5Id(hid_t id, std::string_view what) : id_(id) {
    if (id < 0) fail_in_library(what);
}

Hdf5File::Hdf5File(const std::filesystem::path& path) : lock_(library_mutex()), id_(open_for_reading(path)) {}

Hdf5Object::Hdf5Object(hid_t parent, const std::string& name, std::string path)
    : id_(H5Oopen(parent, name.c_str(), H5P_DEFAULT), described(path)), path_(std::move(path)) {}

std::optional<Hdf5Object> Hdf5Object::find(const std::string& name) const {
    if (name.empty() || is_dataset() || H5Oexists_by_name(id_, name.c_str(), H5P_DEFAULT) <= 0)
        return std::nullopt;
    return Hdf5Object(id_, name, path_ + '/' + name);
}

Hdf5Object Hdf5Object::at(const std::string& name) const {
    return {id_, name, path_ + '/' + name};
}

std::vector<std::string> Hdf5Object::members() const {
    std::vector<std::string> names;
    if (H5Iget_type(id_) == H5I_GROUP &&
        H5Literate(id_, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect_name, &names) < 0)
        fail_in_library(described(path_));
    return names;
}

std::vector<std::string> Hdf5Object::datasets_below() const {
    std::vector<std::string> names;
    if (H5Iget_type(id_) == H5I_GROUP && H5Lvisit(id_, H5_INDEX_NAME, H5_ITER_INC, collect_name, &names) < 0)
        fail_in_library(described(path_));
    std::erase_if(names, [&](const std::string& name) {
        H5L_info_t link{};
        const bool is_a_link =
            H5Lget_info(id_, name.c_str(), &link, H5P_DEFAULT) >= 0 && link.type != H5L_TYPE_HARD;
        return (is_a_link && !find(name)) || !at(name).is_dataset();  // only a link may lead nowhere
    });
    return names;
}

std::vector<double> Hdf5Object::numbers(const char* attribute) const {
    const auto opened = open_attribute(id_, attribute);
    if (!opened) return {};
    const H5T_class_t kind = H5Tget_class(Hdf5Id(H5Aget_type(opened->first), attribute));
    if (kind != H5T_INTEGER && kind != H5T_FLOAT) return {};
    std::vector<double> values(opened->second);
    if (H5Aread(opened->first, H5T_NATIVE_DOUBLE, values.data()) < 0) fail_in_library(attribute);
    return values;
}

double Hdf5Object::number(const char* attribute, double usual) const {
    const std::vector<double> values = numbers(attribute);
    return values.empty() ? usual : values.front();
}

std::string Hdf5Object::text(const char* attribute) const {
    const auto opened = open_attribute(id_, attribute);
    if (!opened) return {};
    const Hdf5Id type(H5Aget_type(opened->first), attribute);
    if (H5Tget_class(type) != H5T_STRING) return {};
    return read_strings(type, opened->second,
                        [&](hid_t memory_type, void* to) {
                            if (H5Aread(opened->first, memory_type, to) < 0) fail_in_library(attribute);
                        })
        .front();
}

std::vector<std::size_t> Hdf5Object::shape() const {
    const Hdf5Id space(H5Dget_space(id_), described(path_));
    if (H5Sget_simple_extent_type(space) == H5S_NULL) return {0};
    std::array<hsize_t, H5S_MAX_RANK> extents{};
    const int rank = H5Sget_simple_extent_dims(space, extents.data(), nullptr);
    return {extents.begin(), extents.begin() + std::max(rank, 0)};
}

Layout Hdf5Object::item() const {
    const Hdf5Id type(H5Dget_type(id_), described(path_));
    if (H5Tget_class(type) == H5T_STRING) return {{{"", Scalar::i64}}, sizeof(std::int64_t)};
    const std::optional<Hdf5MemoryType> memory = memory_type_for(type);
    return memory ? memory->layout : Layout{};
}

std::optional<double> Hdf5Object::fill_value() const {
    const Hdf5Id creation(H5Dget_create_plist(id_), described(path_));
    H5D_fill_value_t status{};
    double value = 0;
    const bool is_chosen =
        H5Pfill_value_defined(creation, &status) >= 0 && status == H5D_FILL_VALUE_USER_DEFINED;
    return is_chosen && H5Pget_fill_value(creation, H5T_NATIVE_DOUBLE, &value) >= 0 ? std::optional(value)
                                                                                    : std::nullopt;
}

Table Hdf5Object::read(std::optional<ArraySlice> slice) const {
    const std::string what = described(path_);
    const std::vector<std::size_t> whole = shape();
    std::vector<hsize_t> extents(whole.begin(), whole.end());
    const Hdf5Id space(H5Dget_space(id_), what);
    if (slice) {
        if (slice->axis >= whole.size() || slice->index >= whole[slice->axis])
            throw Malformed(fmt::format("{} has no frame {}", what, slice->index));
        std::vector<hsize_t> start(whole.size());
        start[slice->axis] = slice->index;
        extents[slice->axis] = 1;
        H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, extents.data(), nullptr);
    }
    const std::size_t count =
        std::accumulate(extents.begin(), extents.end(), std::size_t{1}, checked_product);
    const auto read_as = [&](hid_t memory_type, void* to) {
        if (count == 0) return;
        // With the same shape on both sides, the library copies whole chunks, and not single items.
        const Hdf5Id memory_space(H5Screate_simple(static_cast<int>(extents.size()), extents.data(), nullptr),
                                  what);
        if (H5Dread(id_, memory_type, memory_space, space, H5P_DEFAULT, to) < 0) fail_in_library(what);
    };

    const Hdf5Id type(H5Dget_type(id_), what);
    if (H5Tget_class(type) == H5T_STRING) {
        Table table =
            join_columns(count, {ColumnArray::of_words("words", read_strings(type, count, read_as))});
        table.layout.fields.front().name.clear();
        return table;
    }
    const std::optional<Hdf5MemoryType> memory = memory_type_for(type);
    if (!memory) throw Malformed(what + " holds no numbers");
    Table table{.layout = memory->layout, .categories = memory->categories};
    table.allocate(count);
    read_as(memory->id, table.bytes.data());
    if (memory->lacks_members) table.remarks.emplace_back("fields that are not numbers were left out");
    return table;
}

std::vector<double> Hdf5Object::read_numbers(std::optional<ArraySlice> slice) const {
    const Table table = read(slice);
    std::vector<double> values(table.count);
    for (std::size_t row = 0; row < table.count; ++row)
        values[row] = detail::load_real(table.layout.fields.front(), table.row(row));
    return values;
}

std::optional<ColumnArray> Hdf5Object::read_column(std::string name, std::optional<ArraySlice> slice) const {
    std::vector<std::size_t> axes = shape();
    if (slice && !axes.empty()) axes.erase(axes.begin());
    const std::vector<Field> fields = item().fields;
    if (axes.empty() || fields.size() != 1) return std::nullopt;
    const std::size_t width = std::accumulate(axes.begin() + 1, axes.end(), std::size_t{1}, checked_product);
    if (width == 0 || width > max_fields) return std::nullopt;
    Table table = read(slice);
    ColumnArray array{std::move(name), fields.front().type, width};
    array.source = std::make_shared<MemoryBytes>(std::move(table.bytes), table.count * table.layout.stride);
    if (!table.categories.empty()) array.categories = table.categories.begin()->second;
    return array;
}

}  // namespace mote
