#include <GL/glew.h>

#include <algorithm>
#include <utility>

#include <mote/core/detail/trace.hpp>
#include <mote/interop/detail/vbo_storage.hpp>

namespace mote::detail {

VboStorage::VboStorage(GlBuffer buffer, MemoryKind kind, Caller caller)
    : buffer_(std::move(buffer)), is_for_cuda_(kind == MemoryKind::vbo && buffer_.size_bytes() != 0) {
    ensure_registered(caller);
}

void VboStorage::ensure_registered(Caller caller) {
    if (lacks_registration()) registration_.emplace(buffer_.name(), caller);
}

VboStorage::VboStorage(ExternalBuffer external)
    : external_(std::move(external.on_device)), buffer_(std::move(external.buffer)) {}

std::byte* VboStorage::address() const noexcept {
    if (external_) return mapped_ && buffer_.context().is_alive() ? external_.get() : nullptr;
    if (registration_) return registration_->address();
    return buffer_.context().is_alive() ? host_address_ : nullptr;
}

void VboStorage::require_usable(Caller caller) {
    buffer_.context().require_current("use a VBO", caller);
    if (std::exchange(abandoned_, false)) unmap(caller);
}

void VboStorage::wait_for_mapping(Caller caller) const {
    if (registration_) registration_->stream().synchronize(caller);
    if (external_) external_stream_.synchronize(caller);
}

std::vector<Registration*> VboStorage::registrations(const std::vector<VboStorage*>& group,
                                                     Registration* texture) {
    std::vector<Registration*> found;
    for (VboStorage* member : group) {
        if (member->registration_) found.push_back(&*member->registration_);
    }
    if (texture != nullptr) found.push_back(texture);
    return found;
}

void VboStorage::map_all(const std::vector<VboStorage*>& group, StreamRef stream, Caller caller,
                         Registration* texture) {
    for (VboStorage* member : group) {
        member->require_usable(caller);
        member->ensure_registered(caller);
        if (member->mapped_) throw InteropError("map a VBO", "it is already mapped", caller);
        if (std::ranges::count(group, member) > 1)
            throw InteropError("map a VBO", "it is listed twice", caller);
    }
    // Nothing orders a kernel after OpenGL's use of external memory, so the host must wait.
    if (std::ranges::any_of(group, [](const VboStorage* member) { return member->external_ != nullptr; })) {
        const Traced traced("glFinish()");
        glFinish();
    }
    Registration::map(registrations(group, texture), stream, caller);
    for (VboStorage* member : group) {
        member->mapped_ = true;
        if (member->external_) member->external_stream_ = stream;
    }
    try {
        for (VboStorage* member : group) {
            const bool for_host =
                !member->registration_ && !member->external_ && member->buffer_.size_bytes() != 0;
            if (for_host) member->host_address_ = member->buffer_.map(caller);
        }
    } catch (...) {
        abandon_all(group, texture);
        throw;
    }
}

void VboStorage::unmap_all(const std::vector<VboStorage*>& group, Caller caller, Registration* texture) {
    for (VboStorage* member : group) member->require_usable(caller);
    bool intact = true;
    for (VboStorage* member : group) {
        member->mapped_ = false;
        if (std::exchange(member->host_address_, nullptr) != nullptr)
            intact = member->buffer_.unmap() && intact;
    }
    Registration::unmap(registrations(group, texture), caller);
    finish_external(group, caller);
    if (!intact) throw InteropError("give a VBO back to OpenGL", "the driver lost its contents", caller);
}

void VboStorage::finish_external(const std::vector<VboStorage*>& group, Caller caller) {
    std::optional<StreamRef> stream;
    for (VboStorage* member : group) {
        if (member->external_) stream = std::exchange(member->external_stream_, {});
    }
    if (stream) stream->synchronize(caller);
}

void VboStorage::abandon_all(const std::vector<VboStorage*>& group, Registration* texture) noexcept {
    try {
        unmap_all(group, {}, texture);
    } catch (...) {  // a persistent failure is reported by the next checked call
        for (VboStorage* member : group) {
            member->abandoned_ = member->mapped_;
            if (member->registration_) member->registration_->detach_from_stream();
        }
        try {
            finish_external(group, {});  // the stream may be gone by the time of the unmap
        } catch (...) {
            return;
        }
    }
}

}  // namespace mote::detail
