#include <mote/viewer/box_lines.hpp>

namespace mote {
namespace {

void add_edges(std::vector<Line>& lines, const SimulationCell& cell, const Framing& framing, Vec4 colour,
               float width) {
    for (unsigned corner = 0; corner < 8; ++corner) {
        for (unsigned edge = 0; edge < 3; ++edge) {
            // A flat box has each of its edges twice, and they would be twice as dark.
            const auto is_repeated = [&](unsigned other) {
                return ((corner >> other) & 1U) != 0 && cell.edges.at(other) == glm::dvec3(0);
            };
            if (((corner >> edge) & 1U) != 0 || is_repeated(0) || is_repeated(1) || is_repeated(2)) continue;
            lines.push_back({framing.drawn(cell.corner(corner)),
                             framing.drawn(cell.corner(corner | (1U << edge))), colour, width});
        }
    }
}

}  // namespace

std::vector<Line> box_lines(const Source& source, const DataView& view, const Framing& framing,
                            bool on_light_background, StreamRef stream) {
    const Vec3 ink = on_light_background ? Vec3{0.1F, 0.1F, 0.12F} : Vec3{0.8F, 0.85F, 0.95F};
    std::vector<Line> lines;
    if (view.shows_axes) add_edges(lines, SimulationCell::of(framing.box), framing, with_w(ink, 0.35F), 1);
    if (auto cell = source.cell(); cell && view.shows_cell) {
        if (framing.is_flat()) {  // a run in two dimensions has only the outline of its cell
            cell->origin.z = framing.box.low.z;
            cell->edges[2] = {};
        }
        add_edges(lines, *cell, framing, with_w(ink, 0.95F), 1.6F);
    }
    if (view.slab && view.shows_axes)
        add_edges(lines, SimulationCell::of(clipped_to(framing.box, *view.slab)), framing,
                  {0.25F, 0.55F, 0.95F, 0.8F}, 1.2F);
    // Small boxes are fainter, because they crowd together and would hide what is in them.
    const float scene_radius = source.appearance().radius;
    for (const Bounds& box : source.outlines(stream)) {
        const float opacity = std::min(0.25F * length(box.size()) / scene_radius, 0.09F) + 0.012F;
        const auto& [low, high] = box;
        add_edges(lines, SimulationCell::of({{low.x, low.y, low.z}, {high.x, high.y, high.z}}), framing,
                  {0.35F, 0.7F, 0.8F, opacity}, 1);
    }
    return lines;
}

DataBox clipped_to(DataBox box, const Slab& slab) {
    const int axis = slab.axis;
    const double high = std::clamp(slab.high, box.low[axis], box.high[axis]);
    box.low[axis] = std::clamp(slab.low, box.low[axis], box.high[axis]);
    box.high[axis] = high;
    return box;
}

}  // namespace mote
