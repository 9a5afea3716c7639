#include <mote/core/detail/fields.hpp>
#include <mote/memory/dump.hpp>

namespace mote {

void detail::append_element(std::string& out, std::size_t index, const std::vector<std::size_t>& shape,
                            const Layout& layout, const void* element, bool hex) {
    out += '[';
    for (const std::size_t extent : shape) {
        out += std::to_string(index % extent) + ", ";
        index /= extent;
    }
    out += std::to_string(index) + ']';
    for (const Field& field : layout.fields) {
        out += field.name.empty() ? " " : ' ' + field.name + '=';
        out += detail::format_field(field, element, hex);
    }
    out += '\n';
}

}  // namespace mote
