#pragma once

// Describes an array of structs whose type is known only at run time, so that any buffer can be inspected.

#include <string>
#include <vector>

#include <mote/core/detail/fields.hpp>
#include <mote/core/detail/number.hpp>
#include <mote/inspect/categories.hpp>

namespace mote {

/// A strided view of one field of every element. It can be passed to a kernel by value.
struct Column {
    const std::byte* first = nullptr;
    std::size_t stride = 0;
    Scalar type = Scalar::f32;
    bool aligned = false;  ///< true if every value's address is a multiple of its size

    [[nodiscard]] MOTE_HOST_DEVICE detail::Word word(std::size_t index) const {
        return detail::load_word(type, first + index * stride, aligned);
    }
    [[nodiscard]] MOTE_HOST_DEVICE double real(std::size_t index) const {
        // Nearly all fields are aligned floats, and this is quicker than the switch over the types.
        if (aligned && type == Scalar::f32) return detail::load<float>(first + index * stride, true);
        return detail::real_of(type, word(index));
    }
    /// Whether there is a field at all. A column with a stride of zero stands for none.
    [[nodiscard]] MOTE_HOST_DEVICE bool exists() const { return stride != 0; }
    /// Returns the same field, beginning at the element `index`.
    [[nodiscard]] Column from(std::size_t index) const {
        return {first + (index * stride), stride, type, aligned};
    }
};

/// A non-owning view of the elements to inspect, in host or GPU memory, with the layout of their fields.
struct Elements {
    std::string name;
    Layout layout;
    const std::byte* data = nullptr;
    std::size_t count = 0;
    bool on_gpu = false;
    std::vector<Field> aliases;      ///< other names by which filters can refer to fields
    std::vector<std::size_t> shape;  ///< the extents of a grid of any rank, slowest axis first
    bool is_named = true;            ///< false if the fields' names are a guess
    FieldCategories categories;

    /// Returns the names that a field's values stand for, or null if they are plain numbers.
    [[nodiscard]] const Categories* categories_of(const Field& field) const;
    /// Returns the word that a field holds in a row on the host, if the field holds words.
    [[nodiscard]] std::optional<std::string> word_in(const Field& field, const std::byte* row) const;
    /// Returns that word, or else the number as the shortest decimal that reads back exactly.
    [[nodiscard]] std::string text_of(const Field& field, const std::byte* row) const;

    [[nodiscard]] Column column(const Field& field) const {
        const std::size_t address_bits =
            (reinterpret_cast<std::uintptr_t>(data) + field.offset) | layout.stride;
        return {data == nullptr ? nullptr : data + field.offset, layout.stride, field.type,
                address_bits % detail::size_of(field.type) == 0};
    }
};

/// Returns the name that tables and filters use for a field, which is "value" if it has none.
inline std::string label_of(const Field& field) {
    return field.name.empty() ? "value" : field.name;
}

/// The index that means "not found". It is greater than every real index.
inline constexpr std::size_t no_index = ~std::size_t{0};

}  // namespace mote
