#pragma once

#include <mote/render/line_pass.hpp>
#include <mote/viewer/data_view.hpp>

namespace mote {

/// Returns the edges of the boxes that a view shows: the simulation's cell, the box of the axes, the
/// slab, and the source's outlines.
std::vector<Line> box_lines(const Source& source, const DataView& view, const Framing& framing,
                            bool on_light_background, StreamRef stream);

/// Returns the part of a box that lies within a slab.
DataBox clipped_to(DataBox box, const Slab& slab);

}  // namespace mote
