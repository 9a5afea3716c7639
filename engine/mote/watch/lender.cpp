#include <algorithm>

#include <mote/watch/lender.hpp>

namespace mote::watching {
namespace {

/// Returns shared host memory that holds a copy's bytes, which it downloads if the copy is on a GPU.
std::shared_ptr<SharedMemory> on_host(Copy& copy, std::size_t bytes) {
    if (copy.shared && copy.shared->gpu.empty()) return copy.shared;
    if (!copy.shared_on_host) copy.shared_on_host = make_shared_host_memory(copy.capacity);
    std::byte* next = copy.shared_on_host->data;
    copy.read(bytes,
              [&](const std::byte* piece, std::size_t count) { next = std::copy_n(piece, count, next); });
    return copy.shared_on_host;
}

}  // namespace

bool Lender::send(const Descriptor& viewer, const std::vector<Snapshot>& buffers, const message::Step& step) {
    for (const auto& [name, layout, label, copy, is_evidence, is_of_own_finding] : buffers) {
        const bool can_be_mapped = copy->shared && std::ranges::count(viewers_gpus_, copy->shared->gpu) > 0;
        // This throws if a kernel has faulted, after which the copy may be half written.
        if (can_be_mapped) copy->read(0, {});
        const std::shared_ptr<SharedMemory> memory =
            can_be_mapped ? copy->shared : on_host(*copy, label.count * layout->stride);
        if (copy->shared) lent_.erase(copy->shared->id);
        lent_[memory->id] = copy;
        const message::Buffer about{name,        *layout,    label.step,    label.count,
                                    label.shape, memory->id, memory->bytes, memory->gpu};
        if (!send_message(viewer, about, memory->descriptor.number())) return false;
    }
    return send_message(viewer, step);
}

void Lender::take_back(const std::vector<std::uint64_t>& memory_ids) {
    for (const std::uint64_t id : memory_ids) {
        if (const auto returned = lent_.extract(id)) returned.mapped()->is_queued = false;
    }
}

}  // namespace mote::watching
