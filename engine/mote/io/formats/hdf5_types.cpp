#include <algorithm>
#include <bit>
#include <numeric>

#include <mote/io/formats/hdf5_types.hpp>

namespace mote {
namespace {

std::string member_name(hid_t type, unsigned member) {
    char* name = H5Tget_member_name(type, member);
    std::string copy = name != nullptr ? name : "";
    H5free_memory(name);
    return copy;
}

unsigned member_count(hid_t type) {
    return static_cast<unsigned>(std::max(H5Tget_nmembers(type), 0));
}

Hdf5MemoryType plain_type(hid_t native, Scalar type) {
    return {Hdf5Id(H5Tcopy(native), "a type"), {{{"", type}}, detail::size_of(type)}};
}

Hdf5MemoryType integer_type(hid_t stored) {
    // These are in the order of Scalar.
    const std::array natives{H5T_NATIVE_INT8,  H5T_NATIVE_UINT8,  H5T_NATIVE_INT16, H5T_NATIVE_UINT16,
                             H5T_NATIVE_INT32, H5T_NATIVE_UINT32, H5T_NATIVE_INT64, H5T_NATIVE_UINT64};
    const auto doublings =
        static_cast<std::size_t>(std::bit_width(std::clamp<std::size_t>(H5Tget_size(stored), 1, 8) - 1));
    const std::size_t index = (2 * doublings) + (H5Tget_sign(stored) == H5T_SGN_NONE ? 1 : 0);
    return plain_type(natives.at(index), static_cast<Scalar>(index));
}

Hdf5MemoryType enumeration_type(hid_t stored) {
    const Hdf5Id native(H5Tget_native_type(stored, H5T_DIR_ASCEND), "an enumeration");
    const Layout layout = integer_type(Hdf5Id(H5Tget_super(native), "an enumeration")).layout;
    if (H5Tget_size(native) != layout.stride) throw Malformed("an enumeration has an impossible size");
    Categories categories{.are_words = false};
    for (unsigned member = 0; member < member_count(native); ++member) {
        std::array<std::byte, 8> value{};
        H5Tget_member_value(native, member, value.data());
        categories
            .names[static_cast<std::int64_t>(detail::load_word(layout.fields.front().type, value.data()))] =
            member_name(native, member);
    }
    return {native, layout, {{0, std::make_shared<const Categories>(std::move(categories))}}};
}

/// Appends the fields of `part` to a layout, with `name` in front of their names.
void append_part(const Hdf5MemoryType& part, const std::string& name, Table& whole) {
    for (const Field& field : part.layout.fields) {
        const std::size_t offset =
            whole.add_field(field.name.empty() ? name : name + '.' + field.name, field.type);
        if (part.categories.contains(field.offset))
            whole.categories[offset] = part.categories.at(field.offset);
    }
}

std::optional<Hdf5MemoryType> array_type(hid_t stored, int depth) {
    const std::optional<Hdf5MemoryType> element =
        memory_type_for(Hdf5Id(H5Tget_super(stored), "an array"), depth + 1);
    std::array<hsize_t, H5S_MAX_RANK> extents{};
    const int rank = H5Tget_array_dims2(stored, extents.data());
    if (!element || rank < 1) return std::nullopt;
    const std::size_t count =
        std::accumulate(extents.begin(), extents.begin() + rank, std::size_t{1}, checked_product);
    if (count == 0) return std::nullopt;
    Table whole;
    for (std::size_t i = 0; i < count; ++i) append_part(*element, component_name("", i, count), whole);
    return Hdf5MemoryType{
        Hdf5Id(H5Tarray_create2(element->id, static_cast<unsigned>(rank), extents.data()), "an array"),
        whole.layout, whole.categories};
}

std::optional<Hdf5MemoryType> compound_type(hid_t stored, int depth) {
    Table whole;
    std::vector<std::tuple<std::string, std::size_t, Hdf5Id>> members;
    for (unsigned member = 0; member < member_count(stored); ++member) {
        if (const auto part =
                memory_type_for(Hdf5Id(H5Tget_member_type(stored, member), "a compound"), depth + 1)) {
            members.emplace_back(member_name(stored, member), whole.layout.stride, part->id);
            append_part(*part, member_name(stored, member), whole);
        }
    }
    if (members.empty()) return std::nullopt;
    const Hdf5Id packed(H5Tcreate(H5T_COMPOUND, whole.layout.stride), "a compound");
    for (const auto& [name, offset, type] : members) {
        if (H5Tinsert(packed, name.c_str(), offset, type) < 0)
            throw Malformed("a compound has two members of one name");
    }
    return Hdf5MemoryType{packed, whole.layout, whole.categories, members.size() < member_count(stored)};
}

}  // namespace

std::optional<Hdf5MemoryType> memory_type_for(hid_t stored, int depth) {
    if (depth > 16) return std::nullopt;
    switch (H5Tget_class(stored)) {
        case H5T_INTEGER: return integer_type(stored);
        case H5T_FLOAT:
            return H5Tget_size(stored) <= 4 ? plain_type(H5T_NATIVE_FLOAT, Scalar::f32)
                                            : plain_type(H5T_NATIVE_DOUBLE, Scalar::f64);
        case H5T_ENUM: return enumeration_type(stored);
        case H5T_ARRAY: return array_type(stored, depth);
        case H5T_COMPOUND: return compound_type(stored, depth);
        default: return std::nullopt;
    }
}

}  // namespace mote
