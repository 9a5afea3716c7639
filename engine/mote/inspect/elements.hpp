#pragma once

#include <string>
#include <vector>

#include <mote/core/detail/fields.hpp>
#include <mote/core/detail/number.hpp>

namespace mote {

/// One field of many elements, as a kernel takes it.
struct Column {
    const std::byte* first = nullptr;
    std::size_t stride = 0;
    Scalar type = Scalar::f32;
    bool aligned = false;

    [[nodiscard]] MOTE_HOST_DEVICE detail::Word word(std::size_t index) const {
        return detail::load_word(type, first + index * stride, aligned);
    }
    [[nodiscard]] MOTE_HOST_DEVICE double real(std::size_t index) const {
        return detail::real_of(type, word(index));
    }
};

/// Something to inspect: elements in any memory, and what they are made of. It owns none of them.
struct Elements {
    std::string name;
    Layout layout;
    const std::byte* data = nullptr;
    std::size_t count = 0;
    bool on_gpu = false;
    std::vector<Field> aliases;      ///< other names that filters know fields by
    std::vector<std::size_t> shape;  ///< of a 2D or 3D buffer, the slowest axis first
    bool is_named = true;            ///< false if the fields' names are a guess

    [[nodiscard]] Column column(const Field& field) const {
        const std::size_t misfit = (reinterpret_cast<std::uintptr_t>(data) + field.offset) | layout.stride;
        return {data == nullptr ? nullptr : data + field.offset, layout.stride, field.type,
                misfit % detail::size_of(field.type) == 0};
    }
};

/// What a field is called in tables and filters.
inline std::string label_of(const Field& field) {
    return field.name.empty() ? "value" : field.name;
}

inline constexpr std::size_t no_index = ~std::size_t{0};

}  // namespace mote
