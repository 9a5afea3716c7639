#pragma once

#include <mote/watch/scoped_state.hpp>

namespace mote::watching {

/// Makes the memory and the events of all checkers on one GPU, and carries their copies to the host. It does
/// not use mote's usual wrappers, because nothing may be destroyed after cudaDeviceReset.
struct GpuResources {
    explicit GpuResources(int on_device) : device(on_device) {}

    [[nodiscard]] bool is_alive() const { return page->is_locked(); }
    [[nodiscard]] std::shared_ptr<std::byte> allocate(std::size_t bytes) const {
        void* memory = nullptr;
        require(cudaMalloc(&memory, bytes), "allocate device memory");
        return {static_cast<std::byte*>(memory), while_alive(cudaFree)};
    }
    void write(std::byte* to, const void* from, std::size_t bytes) const {
        require(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, own_stream.get()),
                "fill device memory");
        require(cudaStreamSynchronize(own_stream.get()), "fill device memory");
    }
    template <class T>
    [[nodiscard]] std::shared_ptr<std::byte> upload(const std::vector<T>& values) const {
        std::shared_ptr<std::byte> memory = allocate(values.size() * sizeof(T));
        write(memory.get(), values.data(), values.size() * sizeof(T));
        return memory;
    }
    [[nodiscard]] std::shared_ptr<CUevent_st> make_event() const {
        cudaEvent_t event = nullptr;
        require(cudaEventCreateWithFlags(&event, cudaEventDisableTiming | cudaEventBlockingSync),
                "create an event");
        return {event, while_alive(cudaEventDestroy)};
    }

    /// Passes device memory to `sink` in small pieces, so that the program's own downloads never queue behind
    /// much.
    void download(const std::byte* from, std::size_t bytes, const Copy::Sink& sink) {
        const std::size_t piece = std::min<std::size_t>(bytes, 4 << 20);
        for (std::size_t done = 0; done < bytes; done += piece) {
            const std::scoped_lock lock(staging_mutex_);
            if (staging_bytes_ < piece) {
                staging_ = std::make_unique<LockedPages>(piece);
                staging_bytes_ = piece;
            }
            if (done > 0) require_alive();
            const std::size_t count = std::min(piece, bytes - done);
            require(cudaMemcpyAsync(staging_->data(), from + done, count, cudaMemcpyDeviceToHost,
                                    own_stream.get()),
                    "read it");
            require(cudaStreamSynchronize(own_stream.get()), "read it");
            sink(staging_->data(), count);
        }
    }
    void require_alive() const {
        if (!is_alive())
            throw Error("read it", "the device was reset; flush the watcher before that", {},
                        {.code = cudaErrorContextIsDestroyed});
    }

    int device;
    /// It stays pinned until the device is reset, which is how a reset is noticed.
    std::shared_ptr<const LockedPages> page = std::make_shared<LockedPages>(1);
    /// Carries copies to the host without blocking the program's streams.
    std::shared_ptr<CUstream_st> own_stream = make_stream();
    std::shared_ptr<std::byte> latch = upload(std::vector<std::byte>(sizeof(FindingLatch)));

private:
    template <class Handle>
    std::function<void(Handle)> while_alive(cudaError_t (*destroy)(Handle)) const {
        return [on_device = device, locked = page, destroy](Handle handle) {
            const ScopedDevice scoped_device(on_device);
            if (locked->is_locked()) destroy(handle);
        };
    }
    [[nodiscard]] std::shared_ptr<CUstream_st> make_stream() const {
        cudaStream_t stream = nullptr;
        require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
        return {stream, while_alive(cudaStreamDestroy)};
    }

    std::mutex staging_mutex_;
    std::unique_ptr<LockedPages> staging_;
    std::size_t staging_bytes_ = 0;
};

}  // namespace mote::watching
