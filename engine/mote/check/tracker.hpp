#pragma once

#include <mutex>
#include <span>

#include <mote/check/gl_state.hpp>
#include <mote/check/report.hpp>
#include <mote/check/stream_order.hpp>

namespace mote::check {

/// One call of the user's program.
struct Call {
    const char* name;
    CallSite site;
    bool involves_host = false;  ///< Whether it is a copy from or to the host.
};

/// Follows the state of every registered buffer and texture, and reports the calls that break a rule. A
/// function named `before_...` judges a call, and one named in the past tense notes a call that succeeded.
class Tracker {
public:
    using Resources = std::span<const cudaGraphicsResource_t>;

    void before_register(const Call& call, GlName object);
    void registered(const Call& call, cudaGraphicsResource_t handle, GlName object);
    void before_unregister(const Call& call, cudaGraphicsResource_t handle);
    void before_map(const Call& call, Resources handles);
    void mapped(const Call& call, Resources handles, cudaStream_t stream);
    void before_unmap(const Call& call, Resources handles, cudaStream_t stream);
    void before_asking_address(const Call& call, cudaGraphicsResource_t handle);
    /// Notes the pointer, or the array, that a mapped resource has given.
    void gave_address(cudaGraphicsResource_t handle, const void* address);
    /// Notes that an address now belongs to something else, and so is no longer stale.
    void reused(const void* address, std::size_t bytes);

    /// Judges a kernel or a copy that is given these addresses.
    void before_cuda_work(const Call& call, std::span<const void* const> addresses, cudaStream_t stream);

    void before_gl_use(const Call& call, const GlNames& objects);
    void before_gl_resize(const Call& call, GlName object);
    void before_gl_delete(const Call& call, GlName object);

    /// Forgets all registrations, since cudaDeviceReset ends them.
    void device_was_reset() { resources_.clear(); }
    void report_leaks();

    [[nodiscard]] bool has_registered() const { return !resources_.empty(); }
    [[nodiscard]] bool has_mapped() const;
    /// Returns the registered objects that a kernel, or a copy within the card, has used through a mapping.
    [[nodiscard]] GlNames used_by_cuda() const;

    StreamOrder order;
    /// The array behind each surface object.
    std::map<unsigned long long, cudaArray_t> arrays_of_surfaces;

private:
    struct Use {
        StreamOrder::Work work;
        Call call;
    };

    struct Resource {
        GlName object;
        std::size_t size = 0;
        CallSite registered_at;
        bool is_deleted = false;
        bool is_mapped = false;
        bool was_used = false;
        std::size_t map_count = 0;
        CallSite last_map_or_unmap;
        StreamOrder::Work map;
        /// Each address that it has had, and the number of the last mapping that gave it.
        std::map<std::uintptr_t, std::size_t> addresses;
        /// The last work of this mapping in each stream.
        std::map<cudaStream_t, Use> uses;

        /// Returns how far an address reaches. An array's handle is a single address.
        [[nodiscard]] std::size_t reach() const { return object.kind == GlName::Kind::buffer ? size : 1; }
    };

    /// A registration that has ended after at most one map. Several in a row look like one in each frame.
    struct ShortRegistration {
        GlName object;
        std::size_t size = 0;
        bool is_deleted = false;
        int repeats = 0;
    };

    Resource* find(const Call& call, cudaGraphicsResource_t handle);
    void judge_use(const Call& call, Resource& resource, std::uintptr_t address,
                   const StreamOrder::Work& work);

    std::map<cudaGraphicsResource_t, Resource> resources_;
    std::map<CallSite, ShortRegistration> short_registrations_;
};

/// Gives a thread the one Tracker, until the end of the expression: `locked_tracker()->report_leaks()`.
struct LockedTracker {
    std::unique_lock<std::recursive_mutex> lock;
    Tracker* tracker;

    Tracker* operator->() const { return tracker; }
};

LockedTracker locked_tracker();

}  // namespace mote::check
