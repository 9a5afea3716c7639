#include <mote/inspect/layout_text.hpp>
#include <mote/sim/gravity/buffers.hpp>

namespace mote::gravity {
namespace {

// Leaves are about two thirds full, and so are groups. These leave room for systems in which they are far
// emptier.
std::size_t most_leaves_for(std::size_t count) {
    return (count / 6) + 64;
}
std::size_t most_groups_for(std::size_t count) {
    return (count / 96) + 64;
}

}  // namespace

TreeBuffers::TreeBuffers(std::size_t count, const Memory& memory)
    : fields_(count, memory),
      summary_(1, memory),
      keys_(count, memory),
      order_(count, memory),
      spare_keys_(count, memory),
      group_of_(count, memory),
      sorted_(count, memory),
      sorted_softenings_(count, memory),
      boundaries_(count, memory),
      other_ends_(most_leaves_for(count), memory),
      cells_(2 * most_leaves_for(count), memory),
      moments_(cells_.size(), memory),
      boxes_(cells_.size(), memory),
      batches_(most_leaves_for(count), memory),
      groups_(most_leaves_for(count), memory),
      far_fields_(most_groups_for(count), memory),
      outlines_(most_outlines, memory),
      room_(count + (1 << 20), memory) {}

std::vector<NamedBuffer> TreeBuffers::describe() {
    const auto named = [](const char* name, AnyBuffer& buffer, std::string_view fields, const char* help) {
        Layout layout = parse_layout(fields).layout;
        layout.stride = buffer.element_size();
        return NamedBuffer{name, std::move(layout), &buffer, Role::scratch, help};
    };
    const char* box = "low_x:f32,low_y:f32,low_z:f32,high_x:f32,high_y:f32,high_z:f32";
    return {
        named("fields", fields_, "gx:f32,gy:f32,gz:f32,depth:f32",
              "What the tree gives, in the system's own units. The potential's depth is whole only in a "
              "measured step."),
        named("tree", summary_,
              "x:f32,y:f32,z:f32,keys_per_length:f32,boundaries:u32,batches:u32,groups:u32,outlines:u32",
              "The corner of the tree's cube, and how many rows of the other buffers are in use."),
        named("keys", keys_, "key:u64", "The bodies' places on a Morton curve, sorted."),
        named("order", order_, "body:u32", "The body that each key belongs to."),
        named("sorted", sorted_, "x:f32,y:f32,z:f32,mass:f32", "The bodies in that order."),
        named("sorted_softenings", sorted_softenings_, "half_squared:f32",
              "Half the square of their softening."),
        named("boundaries", boundaries_, "place:u32", "Where each leaf but the first starts in that order."),
        named(
            "cells", cells_, "x:f32,y:f32,z:f32,mass:f32,radius:f32,first:u32,count:u32,children:i32",
            "The tree. Row 0 is the root, a cell's two children are neighbours, and a leaf has -1 for them."),
        named("moments", moments_, "xx:f32,xy:f32,xz:f32,yy:f32,yz:f32,zz:f32,softening:f32,spread:f32",
              "The second moments of each cell's mass."),
        named("boxes", boxes_, box, "The box around each cell's bodies."),
        named("batches", batches_, "cell:u32",
              "The cells whose bodies walk the near part of the tree together."),
        named("groups", groups_, "cell:u32", "The cells whose bodies share a far field."),
        named("group_of", group_of_, "group:u32", "On a GPU, the group of each sorted body."),
        named("far_fields", far_fields_,
              "depth:f32,gx:f32,gy:f32,gz:f32,pad:f32[31],x:f32,y:f32,z:f32,tolerance:f32,near_cells:u32",
              "On a GPU, the first terms of each group's expansion, its centre, and the cells that it leaves "
              "out."),
        named("outlines", outlines_, box, "The boxes that the parameter `cells` draws."),
        named("other_ends", other_ends_, "leaf:i32",
              "What two cells tell each other while their parent is built."),
        named("spare_keys", spare_keys_, "key:u64", "Room for the sort."),
        named("sort_room", room_, "byte:u8", "More room for the sort.")};
}

Tree TreeBuffers::tree_for(const PointMass* bodies, float softening, float accuracy, bool needs_depth) {
    return {.count = static_cast<Index>(fields_.size()),
            .most_leaves = static_cast<Index>(batches_.size()),
            .most_groups = static_cast<Index>(far_fields_.size()),
            .accuracy = accuracy,
            .softening_squared = softening * softening,
            .needs_depth = needs_depth,
            .bodies = bodies,
            .fields = fields_.view().data(),
            .summary = summary_.view().data(),
            .keys = keys_.view().data(),
            .order = order_.view().data(),
            .spare_keys = spare_keys_.view().data(),
            .group_of = group_of_.view().data(),
            .sorted = sorted_.view().data(),
            .sorted_softenings = sorted_softenings_.view().data(),
            .boundaries = boundaries_.view().data(),
            .other_ends = other_ends_.view().data(),
            .cells = cells_.view().data(),
            .moments = moments_.view().data(),
            .boxes = boxes_.view().data(),
            .batches = batches_.view().data(),
            .groups = groups_.view().data(),
            .far_fields = far_fields_.view().data(),
            .outlines = outlines_.view().data()};
}

std::vector<Box> TreeBuffers::outlines(StreamRef stream) const {
    if (fields_.memory().uses_cuda()) stream.synchronize();
    std::vector<Box> boxes = outlines_.to_vector();
    boxes.resize(std::min(summary_.to_vector().front().outlines, Index{most_outlines}));
    return boxes;
}

}  // namespace mote::gravity
