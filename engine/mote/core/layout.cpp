#include <array>
#include <charconv>
#include <cstring>

#include <mote/core/detail/fields.hpp>
#include <mote/core/detail/number.hpp>
#include <mote/core/layout.hpp>

namespace mote {
namespace {

template <class Number, class Bits = std::make_unsigned_t<Number>>
std::string format_number(const std::byte* source, bool hex) {
    std::array<char, 32> digits{};
    if (hex) {
        Bits bits{};
        std::memcpy(&bits, source, sizeof bits);
        const std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), bits, 16).ptr);
        return "0x" + std::string((2 * sizeof bits) - text.size(), '0') + text;
    }
    Number number{};
    std::memcpy(&number, source, sizeof number);
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr};
}

}  // namespace

std::string detail::format_field(const Field& field, const void* element, bool hex) {
    const std::byte* source = static_cast<const std::byte*>(element) + field.offset;
    switch (field.type) {
        case Scalar::i8: return format_number<std::int8_t>(source, hex);
        case Scalar::u8: return format_number<std::uint8_t>(source, hex);
        case Scalar::i16: return format_number<std::int16_t>(source, hex);
        case Scalar::u16: return format_number<std::uint16_t>(source, hex);
        case Scalar::i32: return format_number<std::int32_t>(source, hex);
        case Scalar::u32: return format_number<std::uint32_t>(source, hex);
        case Scalar::i64: return format_number<std::int64_t>(source, hex);
        case Scalar::u64: return format_number<std::uint64_t>(source, hex);
        case Scalar::f32: return format_number<float, std::uint32_t>(source, hex);
        case Scalar::f64: return format_number<double, std::uint64_t>(source, hex);
        case Scalar::f16:
        case Scalar::bf16: break;
    }
    if (hex) return format_number<std::uint16_t>(source, hex);
    const auto wide = static_cast<float>(detail::load_real(field, static_cast<const std::byte*>(element)));
    return format_field({"", Scalar::f32}, &wide);
}

void detail::append_fields(Layout& layout, const std::string& name, const Layout& part, std::size_t offset) {
    for (const Field& field : part.fields) {
        layout.fields.push_back(
            {field.name.empty() ? name : name + '.' + field.name, field.type, offset + field.offset});
    }
}

}  // namespace mote
