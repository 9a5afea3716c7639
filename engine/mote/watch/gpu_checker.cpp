// The Checker and the Copy for memory that a GPU reads, and the CUDA queries that checker.hpp declares.
#include <mote/cuda/detail/free_memory.hpp>
#include <mote/watch/check_kernels.hpp>
#include <mote/watch/gpu_resources.hpp>

namespace mote::watching {
namespace {

bool device_has(cudaDeviceAttr attribute, int device) {
    int value = 0;
    require(cudaDeviceGetAttribute(&value, attribute, device), "ask what the GPU can do");
    return value != 0;
}

/// Keeps the work of one name in order, even if the program changes its stream from call to call.
struct WorkOfAName {
    template <class Work>
    void enqueue(StreamRef stream, const Work& work) const {
        const ScopedDevice scoped_device(gpu->device);
        require(cudaStreamWaitEvent(stream.handle(), latest.get(), 0), "use the stream");
        work();
        require(cudaEventRecord(latest.get(), stream.handle()), "use the stream");
    }
    void wait() const {
        const ScopedDevice scoped_device(gpu->device);
        if (gpu->is_alive()) require(cudaEventSynchronize(latest.get()), "wait for its stream");
    }

    std::shared_ptr<GpuResources> gpu;
    std::shared_ptr<CUevent_st> latest = gpu->make_event();
};

class GpuCopy final : public Copy {
public:
    GpuCopy(WorkOfAName work, std::shared_ptr<std::byte> memory)
        : work_(std::move(work)), memory_(std::move(memory)), taken_(work_.gpu->make_event()) {}
    GpuCopy(const GpuCopy&) = delete;
    GpuCopy& operator=(const GpuCopy&) = delete;
    ~GpuCopy() override {
        if (!shared) return;
        // Unlike cudaFree, unmapping does not wait for the work that uses the memory.
        const ScopedDevice scoped_device(work_.gpu->device);
        if (work_.gpu->is_alive()) cudaEventSynchronize(taken_.get());
    }

    std::byte* data() override { return memory_.get(); }

    void take(const StridedArray& source, StreamRef stream) override {
        work_.enqueue(stream, [&] {
            require(source.is_packed() ? cudaMemcpyAsync(data(), source.data, source.bytes(),
                                                         cudaMemcpyDefault, stream.handle())
                                       : launch_pack(source, data(), stream.handle()),
                    "copy it");
            require(cudaEventRecord(taken_.get(), stream.handle()), "use the stream");
        });
    }

    bool is_ready() override {
        const ScopedDevice scoped_device(work_.gpu->device);
        return !work_.gpu->is_alive() || cudaEventQuery(taken_.get()) != cudaErrorNotReady;
    }

    void read(std::size_t bytes, const Sink& sink) override {
        const ScopedDevice scoped_device(work_.gpu->device);
        work_.gpu->require_alive();
        require(cudaEventSynchronize(taken_.get()), "read it");
        work_.gpu->download(data(), bytes, sink);
    }

private:
    WorkOfAName work_;
    std::shared_ptr<std::byte> memory_;
    std::shared_ptr<CUevent_st> taken_;
};

class GpuChecker final : public Checker {
public:
    /// It makes CUDA calls that may fail, so call it through `on_another_thread`.
    GpuChecker(const Layout& layout, const std::shared_ptr<GpuResources>& gpu)
        : work_{gpu},
          field_count_(layout.fields.size()),
          result_bytes_(sizeof(CheckResult) + (field_count_ * sizeof(FieldTotals))),
          // CUDA itself makes the host wait once about a thousand launches are queued.
          max_results_(std::clamp<std::size_t>((4 << 20) / result_bytes_, 256, 2048)),
          results_(max_element_bytes + (max_results_ * result_bytes_)),
          places_(gpu->upload(places_of(layout))),
          state_(
              gpu->upload(std::vector<std::byte>(sizeof(CheckState) + (field_count_ * sizeof(FieldTotals))))),
          has_concurrent_managed_access_(device_has(cudaDevAttrConcurrentManagedAccess, gpu->device)) {
        std::fill_n(results_.data(), max_element_bytes + (max_results_ * result_bytes_), std::byte{});
        require(cudaHostGetDevicePointer(&results_on_device_, results_.data(), 0), "map host memory");
    }
    GpuChecker(const GpuChecker&) = delete;
    GpuChecker& operator=(const GpuChecker&) = delete;
    ~GpuChecker() override {
        // A kernel that is still queued would write to the results.
        const ScopedDevice scoped_device(work_.gpu->device);
        if (is_alive()) cudaEventSynchronize(work_.latest.get());
    }

    std::vector<std::shared_ptr<Copy>> make_copies(std::size_t bytes, std::size_t count) override {
        // They share one allocation, since each would cost as much as many small steps.
        const std::size_t pitch = (bytes + 255) / 256 * 256;
        std::vector<std::shared_ptr<Copy>> copies;
        if_there_is_room(pitch * count, [&] {
            const std::shared_ptr<std::byte> all = work_.gpu->allocate(pitch * count);
            for (std::size_t i = 0; i < count; ++i)
                copies.push_back(std::make_shared<GpuCopy>(
                    work_, std::shared_ptr<std::byte>(all, all.get() + (i * pitch))));
        });
        return copies;
    }

    std::shared_ptr<Copy> make_shared_copy(std::size_t bytes) override {
        std::shared_ptr<Copy> copy;
        if_there_is_room(bytes, [&] {
            std::shared_ptr<SharedMemory> shared;
            try {
                shared = make_shared_gpu_memory(work_.gpu->device, bytes);
            } catch (
                const Error&) {  // this GPU cannot share, so the copy reaches the viewer through the host
                copy = std::make_shared<GpuCopy>(work_, work_.gpu->allocate(bytes));
                return;
            }
            work_.gpu->write(shared->data + shared->bytes - sizeof shared->id, &shared->id,
                             sizeof shared->id);
            copy = std::make_shared<GpuCopy>(work_, std::shared_ptr<std::byte>(shared, shared->data));
            copy->shared = shared;
        });
        return copy;
    }

    void check(Check check, const jobs::Count* filter, StreamRef stream) override {
        auto* results = static_cast<std::byte*>(results_on_device_);
        check.fields = reinterpret_cast<const FieldPlace*>(places_.get());
        check.field_count = static_cast<unsigned>(field_count_);
        check.state = reinterpret_cast<CheckState*>(state_.get());
        check.latch = reinterpret_cast<FindingLatch*>(work_.gpu->latch.get());
        check.result = reinterpret_cast<CheckResult*>(results + offset_of(check.turn));
        check.matched_element = results;
        work_.enqueue(stream, [&] { require(launch_check(check, filter, stream.handle()), "check it"); });
    }

    void wait() override { work_.wait(); }

    [[nodiscard]] const CheckResult* result(std::uint64_t turn) const override {
        auto* found = reinterpret_cast<CheckResult*>(results_.data() + offset_of(turn));
        return std::atomic_ref(found->turn).load(std::memory_order_acquire) == turn ? found : nullptr;
    }
    [[nodiscard]] std::size_t max_results() const override { return max_results_; }
    [[nodiscard]] const std::byte* matched_element() const override { return results_.data(); }
    [[nodiscard]] bool is_alive() const override { return work_.gpu->is_alive(); }
    [[nodiscard]] bool may_outlast_the_call() const override { return has_concurrent_managed_access_; }

private:
    [[nodiscard]] std::size_t offset_of(std::uint64_t turn) const {
        return max_element_bytes + (turn % max_results_ * result_bytes_);
    }

    void if_there_is_room(std::size_t bytes, const std::function<void()>& allocate) const {
        on_another_thread(work_.gpu->device, [&] {
            DeviceMemoryUse use;
            require(detail::query_memory_use(use), "ask how much memory is free");
            try {
                if (bytes <= use.free_bytes / 4) allocate();
            } catch (const Error& error) {  // the program may have taken that memory meanwhile
                if (error.code() != cudaErrorMemoryAllocation) throw;
            }
        });
    }

    WorkOfAName work_;
    std::size_t field_count_;
    std::size_t result_bytes_;
    std::size_t max_results_;
    LockedPages results_;  // the matched element, and then a ring of results
    void* results_on_device_ = nullptr;
    std::shared_ptr<std::byte> places_;
    std::shared_ptr<std::byte> state_;
    bool has_concurrent_managed_access_;
};

/// True if there is a GPU. The query runs once, and on another thread, because without a driver it fails and
/// would set the calling thread's last error.
bool has_gpu() {
    static const bool found = std::async(std::launch::async, [] {
                                  int count = 0;
                                  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
                              }).get();
    return found;
}

}  // namespace

MemoryLocation location_of(const void* address) {
    if (!has_cuda_started() || !has_gpu()) return {};
    cudaPointerAttributes attributes{};
    require(cudaPointerGetAttributes(&attributes, address), "find out where it is");
    if (attributes.type == cudaMemoryTypeDevice) return {attributes.device, false};
    int device = 0;
    require(cudaGetDevice(&device), "find out where it is");
    // Kernels can write memory from malloc on a GH200, and wherever Linux has heterogeneous memory
    // management.
    if (attributes.type == cudaMemoryTypeUnregistered)
        return {.is_shared_with_gpu = device_has(cudaDevAttrPageableMemoryAccess, device)};
    // Under WSL2, registered host memory has a different address on the device.
    if (attributes.devicePointer != address) return {.is_shared_with_gpu = true};
    return {device};
}

std::unique_ptr<Checker> make_gpu_checker(const Layout& layout, int device, SharedByGpu& shared) {
    return on_another_thread(device, [&] {
        const std::scoped_lock lock(shared.mutex);
        std::shared_ptr<GpuResources> gpu = shared.of_device[device].lock();
        if (!gpu || !gpu->is_alive()) shared.of_device[device] = gpu = std::make_shared<GpuResources>(device);
        return std::make_unique<GpuChecker>(layout, gpu);
    });
}

bool is_being_captured(StreamRef stream) {
    const cudaError_t pending = cudaPeekAtLastError();
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    const cudaError_t result = cudaStreamIsCapturing(stream.handle(), &status);
    if (result != cudaSuccess && pending == cudaSuccess) cudaGetLastError();
    return result == cudaErrorStreamCaptureImplicit || status != cudaStreamCaptureStatusNone;
}

void wait_for_stream(StreamRef stream) {
    int device = 0;
    require(cudaGetDevice(&device), "wait for its stream");
    const ScopedDevice scoped_device(device);
    require(cudaStreamSynchronize(stream.handle()), "wait for its stream");
}

std::function<void()> mark_stream(const void* data, StreamRef stream) {
    const int device = location_of(data).device;
    if (device == MemoryLocation::host || is_being_captured(stream)) return [] {};
    const ScopedDevice scoped_device(device);
    cudaEvent_t created = nullptr;
    require(cudaEventCreateWithFlags(&created, cudaEventDisableTiming | cudaEventBlockingSync),
            "use the stream");
    const std::shared_ptr<CUevent_st> event(created, cudaEventDestroy);
    require(cudaEventRecord(event.get(), stream.handle()), "use the stream");
    return [device, event] {
        is_internal_thread = true;
        const ScopedDevice on_this_thread(device);
        require(cudaEventSynchronize(event.get()), "wait for its stream");
    };
}

}  // namespace mote::watching
