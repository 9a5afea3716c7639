#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <mote/check/tracker.hpp>
#include <mote/core/detail/text.hpp>

namespace mote::check {
namespace {

using detail::text;

void require_context(const Call& call) {
    if (!has_current_context())
        report(no_context, call.site, text(call.name, " is called with no current OpenGL context."));
}

/// Reports the leaks, and makes a program that has broken a rule exit with 1, so that a script notices.
void finish(int exit_code, void* /*unused*/) {
    if (exit_code != 0) return;  // a program that gives up need not tidy up
    locked_tracker()->report_leaks();
    if (finding_count() == 0) return;
    std::fflush(nullptr);
    _exit(1);
}

/// Runs before the program's own constructors, so that `finish` runs after their destructors.
[[gnu::constructor(101)]] void start() {
    on_exit(finish, nullptr);
}

}  // namespace

LockedTracker locked_tracker() {
    // These are never destroyed, since `finish` needs them at the very end.
    static std::recursive_mutex& mutex = *new std::recursive_mutex;
    static auto* const tracker = new Tracker;
    return {std::unique_lock(mutex), tracker};
}

Tracker::Resource* Tracker::find(const Call& call, cudaGraphicsResource_t handle) {
    const auto found = resources_.find(handle);
    if (found != resources_.end()) return &found->second;
    report(not_registered, call.site, text(call.name, " is given a resource that is not registered."));
    return nullptr;
}

bool Tracker::has_mapped() const {
    return std::ranges::any_of(resources_, [](const auto& entry) { return entry.second.is_mapped; });
}

GlNames Tracker::used_by_cuda() const {
    GlNames used;
    for (const auto& [handle, resource] : resources_) {
        if (resource.was_used) used.push_back(resource.object);
    }
    return used;
}

void Tracker::before_register(const Call& call, GlName object) {
    require_context(call);
    for (const auto& [handle, resource] : resources_) {
        if (resource.object == object && !resource.is_deleted)
            report(registered_every_frame, call.site,
                   text(call.name, " registers ", object.text(), ", which is still registered from {}."),
                   &resource.registered_at);
    }
}

void Tracker::registered(const Call& call, cudaGraphicsResource_t handle, GlName object) {
    const std::size_t size = size_of(object);
    resources_[handle] = {.object = object, .size = size, .registered_at = call.site};
    ShortRegistration& last = short_registrations_[call.site];
    const bool is_repeat = last.size == size && (last.object == object || last.is_deleted);
    last = {.repeats = is_repeat ? last.repeats + 1 : 0};
    if (last.repeats >= 3)
        report(registered_every_frame, call.site,
               text(call.name, " registers ", object.text(), " anew for every map, with the same size."));
}

void Tracker::before_unregister(const Call& call, cudaGraphicsResource_t handle) {
    const Resource* resource = find(call, handle);
    if (resource == nullptr) return;
    const std::string name = resource->object.text();
    if (!has_current_context()) {
        report(tear_down_order, call.site,
               text("The registration of ", name,
                    " is ended after its OpenGL context was destroyed or released."));
    } else if (resource->is_mapped) {
        report(tear_down_order, call.site,
               text("The registration of ", name, " is ended while it is still mapped from {}."),
               &resource->last_map_or_unmap);
    }
    if (resource->map_count <= 1) {
        ShortRegistration& last = short_registrations_[resource->registered_at];
        last = {resource->object, resource->size, resource->is_deleted, last.repeats};
    }
    resources_.erase(handle);
}

void Tracker::before_map(const Call& call, Resources handles) {
    require_context(call);
    for (cudaGraphicsResource_t handle : handles) {
        const Resource* resource = find(call, handle);
        if (resource == nullptr) continue;
        if (resource->is_mapped) {
            report(mapped_twice, call.site,
                   text(call.name, " is given ", resource->object.text(), ", which is still mapped from {}."),
                   &resource->last_map_or_unmap);
        } else if (std::ranges::count(handles, handle) > 1) {
            report(mapped_twice, call.site,
                   text(call.name, " is given ", resource->object.text(), " twice."));
        }
    }
}

void Tracker::mapped(const Call& call, Resources handles, cudaStream_t stream) {
    const StreamOrder::Work work = order.enqueue(stream);
    for (cudaGraphicsResource_t handle : handles) {
        Resource* resource = find(call, handle);
        if (resource == nullptr) continue;
        resource->is_mapped = true;
        ++resource->map_count;
        resource->last_map_or_unmap = call.site;
        resource->map = work;
    }
}

void Tracker::before_unmap(const Call& call, Resources handles, cudaStream_t stream) {
    require_context(call);
    order.enqueue(stream);
    for (cudaGraphicsResource_t handle : handles) {
        Resource* resource = find(call, handle);
        if (resource == nullptr) continue;
        const std::string name = resource->object.text();
        if (!resource->is_mapped)
            report(not_mapped, call.site, text(call.name, " is given ", name, ", which is not mapped."));
        for (const auto& [used_in, use] : resource->uses) {
            if (!order.comes_after(stream, use.work))
                report(unordered_stream, use.call.site,
                       text(use.call.name, " uses ", name,
                            " in a stream that the unmap at {} does not wait for."),
                       &call.site);
        }
        resource->uses.clear();
        resource->is_mapped = false;
        resource->last_map_or_unmap = call.site;
    }
}

void Tracker::before_asking_address(const Call& call, cudaGraphicsResource_t handle) {
    if (const Resource* resource = find(call, handle); resource != nullptr && !resource->is_mapped)
        report(not_mapped, call.site,
               text(call.name, " asks about ", resource->object.text(), ", which is not mapped."));
}

void Tracker::gave_address(cudaGraphicsResource_t handle, const void* address) {
    const auto found = resources_.find(handle);
    if (found == resources_.end()) return;
    Resource& resource = found->second;
    reused(address, resource.reach());
    if (resource.addresses.size() >= 64) resource.addresses.erase(resource.addresses.begin());
    resource.addresses[reinterpret_cast<std::uintptr_t>(address)] = resource.map_count;
}

void Tracker::reused(const void* address, std::size_t bytes) {
    const auto begin = reinterpret_cast<std::uintptr_t>(address);
    for (auto& entry : resources_) {
        const std::size_t reach = entry.second.reach();
        std::erase_if(entry.second.addresses, [&](const auto& old) {
            return old.first < begin + bytes && begin < old.first + reach;
        });
    }
}

void Tracker::judge_use(const Call& call, Resource& resource, std::uintptr_t address,
                        const StreamOrder::Work& work) {
    const auto above = resource.addresses.upper_bound(address);
    if (above == resource.addresses.begin()) return;
    const auto [begin, given_in] = *std::prev(above);
    if (address >= begin + resource.reach()) return;

    const std::string name = resource.object.text();
    resource.was_used = resource.was_used || !call.involves_host;
    if (!resource.is_mapped) {
        report(stale_pointer, call.site, text(call.name, " uses ", name, " after its unmap at {}."),
               &resource.last_map_or_unmap);
        return;
    }
    if (given_in != resource.map_count)
        report(stale_pointer, call.site,
               text(call.name, " uses an address of ", name, " from before the map at {}."),
               &resource.last_map_or_unmap);
    if (!order.comes_after(work.stream, resource.map))
        report(unordered_stream, call.site,
               text(call.name, " uses ", name, " in a stream that does not wait for the map at {}."),
               &resource.last_map_or_unmap);
    resource.uses.insert_or_assign(work.stream, Use{work, call});
}

void Tracker::before_cuda_work(const Call& call, std::span<const void* const> addresses,
                               cudaStream_t stream) {
    const StreamOrder::Work work = order.enqueue(stream);
    for (auto& [handle, resource] : resources_) {
        for (const void* address : addresses)
            judge_use(call, resource, reinterpret_cast<std::uintptr_t>(address), work);
    }
}

void Tracker::before_gl_use(const Call& call, const GlNames& objects) {
    for (const auto& [handle, resource] : resources_) {
        if (resource.is_mapped && !resource.is_deleted && std::ranges::count(objects, resource.object) > 0)
            report(used_while_mapped, call.site,
                   text(call.name, " uses ", resource.object.text(), ", which is still mapped from {}."),
                   &resource.last_map_or_unmap);
    }
}

void Tracker::before_gl_resize(const Call& call, GlName object) {
    for (const auto& [handle, resource] : resources_) {
        if (resource.object == object && !resource.is_deleted)
            report(resized_while_registered, call.site,
                   text(call.name, " gives new storage to ", object.text(), ", which was registered at {}."),
                   &resource.registered_at);
    }
}

void Tracker::before_gl_delete(const Call& call, GlName object) {
    for (auto& [handle, resource] : resources_) {
        if (resource.object != object || resource.is_deleted) continue;
        resource.is_deleted = true;
        report(deleted_while_registered, call.site,
               text(call.name, " deletes ", object.text(), ", which is still registered from {}."),
               &resource.registered_at);
    }
    for (auto& [site, last] : short_registrations_)
        last.is_deleted = last.is_deleted || last.object == object;
}

void Tracker::report_leaks() {
    for (const auto& [handle, resource] : resources_)
        report(leak, resource.registered_at,
               text("This registers ", resource.object.text(), ", which is never unregistered."));
    resources_.clear();
}

}  // namespace mote::check
