#include <mote/core/detail/host_memory.hpp>
#include <mote/cuda/detail/allocation.hpp>
#include <mote/interop/mode.hpp>
#include <mote/interop/vbo.hpp>

namespace mote {

Memory memory_for(const Placement& placement) {
    switch (placement.mode) {
        case Mode::interop: return vbo_memory();
        case Mode::external: return external_memory();
        case Mode::zero_copy: return zero_copy_memory({.write_combined = placement.write_combined});
        case Mode::managed: return managed_memory();
        case Mode::cpu: return placement.drawn ? host_vbo_memory() : host_memory();
        default: return device_memory();
    }
}

void require_room(const Placement& placement, std::size_t mode_bytes, std::size_t scratch_bytes,
                  std::size_t drawn_bytes) {
    const Mode mode = placement.mode;
    const bool copies_frames =
        placement.draws_from_vbo() && !shares_vbos_with_cuda(mode) && mode != Mode::cpu;
    std::size_t on_host = 0;
    std::size_t on_device = copies_frames ? drawn_bytes : 0;
    if (mode == Mode::cpu) {
        on_host += mode_bytes + scratch_bytes;
    } else if (mode == Mode::zero_copy) {
        on_host += mode_bytes;
        on_device += scratch_bytes;
    } else {
        on_device += mode_bytes + scratch_bytes;
    }
    // Count two host copies: mote's own, and the one that the OpenGL driver makes while it uploads.
    if (copies_frames && mode != Mode::device) on_host += 2 * drawn_bytes;

    detail::require_host_room(on_host, {});
    if (on_device != 0) detail::require_device_room(on_device, {});
}

}  // namespace mote
