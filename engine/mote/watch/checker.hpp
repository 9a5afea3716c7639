#pragma once

// The interfaces for copying and checking a buffer where it is: on the host, or on the GPU that holds it.

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include <mote/cuda/stream.hpp>
#include <mote/watch/check.hpp>
#include <mote/watch/shared_memory.hpp>
#include <mote/watch/strided_array.hpp>

namespace mote::watching {

/// Memory for a packed copy of a buffer, on the same processor as the buffer.
class Copy {
public:
    using Sink = std::function<void(const std::byte*, std::size_t)>;

    Copy() = default;
    Copy(const Copy&) = delete;
    Copy& operator=(const Copy&) = delete;
    virtual ~Copy() = default;

    [[nodiscard]] virtual std::byte* data() = 0;
    /// Copies `source` into this memory, in stream order.
    virtual void take(const StridedArray& source, StreamRef stream) = 0;

    // Only the watcher's own threads call the next two functions.

    /// True if the last `take` has finished, so that `read` would not wait for it.
    [[nodiscard]] virtual bool is_ready() = 0;
    /// Passes the first `bytes` of the copy to `sink`, in one or more pieces.
    virtual void read(std::size_t bytes, const Sink& sink) = 0;

    std::size_t capacity = 0;
    /// Its deleter returns `capacity` to the memory budget.
    std::shared_ptr<void> share_of_budget;
    /// True while the copy waits to be written to disk, or is lent to a viewer.
    std::atomic<bool> is_queued = false;
    /// The copy's memory, if another process can map it.
    std::shared_ptr<SharedMemory> shared;
    /// Host memory through which the copy reaches a viewer that cannot map `shared`.
    std::shared_ptr<SharedMemory> shared_on_host;
};

/// Runs the checks of one name on one processor, and allocates its copies there.
class Checker {
public:
    Checker() = default;
    Checker(const Checker&) = delete;
    Checker& operator=(const Checker&) = delete;
    virtual ~Checker() = default;

    /// Allocates `count` copies. Returns none if that would leave the program short of memory.
    [[nodiscard]] virtual std::vector<std::shared_ptr<Copy>> make_copies(std::size_t bytes,
                                                                         std::size_t count) = 0;
    /// Allocates a copy for a viewer, in shared memory where the machine can do that. It may return null too.
    [[nodiscard]] virtual std::shared_ptr<Copy> make_shared_copy(std::size_t bytes) = 0;

    /// Starts a check. `filter` is its condition, unless that is NaN or infinity.
    virtual void check(Check check, const jobs::Count* filter, StreamRef stream) = 0;
    /// Waits for the checks and copies so far, but not for anything that was enqueued in their streams after
    /// them.
    virtual void wait() = 0;
    /// Returns the result of a check, or null if it has not finished. It works even after a kernel has
    /// faulted.
    [[nodiscard]] virtual const CheckResult* result(std::uint64_t turn) const = 0;
    /// Returns how many results there is room for. A further check overwrites the oldest.
    [[nodiscard]] virtual std::size_t max_results() const = 0;
    /// Returns the bytes of the element that last matched a condition.
    [[nodiscard]] virtual const std::byte* matched_element() const = 0;
    /// Whether the checker's CUDA resources still exist. It is false after cudaDeviceReset.
    [[nodiscard]] virtual bool is_alive() const { return true; }
    /// Whether a check may still be running when `watch` returns. It is false on a GPU without concurrent
    /// managed access, as under WSL2 and on Jetson. While any kernel runs there, the program's next host
    /// access to any managed memory would crash.
    [[nodiscard]] virtual bool may_outlast_the_call() const { return true; }
};

/// Says which processor checks a pointer's memory, and who can write to it.
struct MemoryLocation {
    static constexpr int host = -1;

    int device = host;
    bool host_can_write = true;
    /// True for host memory that kernels can write too. It is read on the host, after its stream has
    /// finished.
    bool is_shared_with_gpu = false;

    [[nodiscard]] bool follows_a_stream() const { return device != host || is_shared_with_gpu; }
};

/// True once the program has loaded the CUDA driver. Until then, all memory is host memory. The watcher must
/// not initialise CUDA itself, because that would break a later fork.
bool has_cuda_started();

/// True on the watcher's own threads. ScopedDevice restores no device on them: they had none, and selecting
/// the default one would create a context on it.
inline thread_local bool is_internal_thread = false;

MemoryLocation location_of(const void* address);
/// Throws if the host cannot read an address. A GPU's pointer is taken for the host's if mote was built
/// without CUDA, or with a CUDA that is too new for the driver, and reading it would crash the program.
void require_readable(const void* address);

/// The resources that all checkers on one GPU share, which gpu_resources.hpp defines.
struct GpuResources;
struct SharedByGpu {
    std::mutex mutex;
    std::map<int, std::weak_ptr<GpuResources>> of_device;
};

std::unique_ptr<Checker> make_host_checker(const Layout& layout);
std::unique_ptr<Checker> make_gpu_checker(const Layout& layout, int device, SharedByGpu& shared);
inline std::unique_ptr<Checker> make_checker(const Layout& layout, int device, SharedByGpu& shared) {
    return device == MemoryLocation::host ? make_host_checker(layout)
                                          : make_gpu_checker(layout, device, shared);
}

/// Returns the size to allocate for a copy. A buffer that has grown gets room to grow further.
inline std::size_t capacity_for(std::size_t bytes, bool has_grown) {
    return std::max<std::size_t>(has_grown ? bytes + (bytes / 4) : bytes, 1);
}

/// Runs a check on the calling thread.
void check_on_host(const Check& check, const jobs::Count* filter);
/// Copies the elements from `first` to `end` to their places in a packed array.
void pack_on_host(const StridedArray& source, std::byte* packed, std::size_t first, std::size_t end);

inline std::vector<FieldPlace> places_of(const Layout& layout) {
    std::vector<FieldPlace> places;
    places.reserve(layout.fields.size());
    for (const Field& field : layout.fields)
        places.push_back({static_cast<std::uint32_t>(field.offset), field.type});
    return places;
}

/// True if the stream is being captured into a CUDA graph, so that work enqueued in it does not run now.
bool is_being_captured(StreamRef stream);
void wait_for_stream(StreamRef stream);
/// Returns a function that waits for the work that is now in a stream of the GPU that has `data`. It is meant
/// for a helper thread, on which it leaves that GPU selected.
std::function<void()> mark_stream(const void* data, StreamRef stream);

}  // namespace mote::watching
