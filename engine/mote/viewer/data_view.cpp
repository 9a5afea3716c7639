#include <fmt/core.h>

#include <mote/core/detail/names.hpp>
#include <mote/viewer/data_view.hpp>

namespace mote {
namespace {

/// Returns the name of a set's field of radii, or an empty string if it has none.
std::string radius_field_of(const Source& source, const PointSet& set) {
    for (const std::size_t buffer : set.buffers) {
        const NamedBuffer& named = source.buffers()[buffer];
        for (const Field& field : named.layout.fields) {
            const std::string name =
                field.name.empty() ? named.name.substr(named.name.rfind('/') + 1) : field.name;
            if (detail::same_name(name, "radius") || detail::same_name(name, "radii")) return name;
        }
    }
    return {};
}

}  // namespace

void DataView::complete_for(const Source& source) {
    for (const PointSet& set : source.point_sets()) {
        if (sets.contains(set.name)) continue;
        sets[set.name].radius = radius_field_of(source, set);
        // Differences span many powers of ten, and on that scale the points that agree are grey.
        if (!set.difference_field.empty()) sets[set.name].colour = {set.difference_field, Scale::log};
    }
    const std::vector<NamedBuffer>& buffers = source.buffers();
    const auto is_a_buffer = [&](const std::string& name) {
        return std::ranges::count(buffers, name, &NamedBuffer::name) > 0;
    };
    if (map && !is_a_buffer(map->buffer)) map.reset();
    if (map || !source.point_sets().empty() || buffers.empty()) return;
    const std::optional<Manifest::Finding> found = source.finding();
    map.emplace().buffer = found ? found->buffer : buffers.front().name;
}

std::optional<Vec3> parse_hex_colour(std::string_view text) {
    unsigned bits = 0;
    if (text.size() != 7 || text.front() != '#' ||
        std::from_chars(text.begin() + 1, text.end(), bits, 16).ptr != text.end())
        return std::nullopt;
    const auto channel = [&](unsigned shift) { return static_cast<float>((bits >> shift) & 255U) / 255; };
    return Vec3{channel(16), channel(8), channel(0)};
}

std::string hex_colour_text(Vec3 colour) {
    return fmt::format("#{:06x}", point_packing::channel_bits(colour, 8));
}

}  // namespace mote
