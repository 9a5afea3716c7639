#include <mote/cuda/copy.hpp>
#include <mote/cuda/detail/allocation.hpp>
#include <mote/cuda/device.hpp>
#include <mote/gl/buffer.hpp>
#include <mote/interop/route.hpp>
#include <mote/interop/shared_staging.hpp>
#include <mote/interop/vbo.hpp>

namespace mote {
namespace {

/// The route for `interop`, `external` and `cpu`. It copies nothing, since the particles are already in the
/// VBO. It also serves when OpenGL needs no particles.
class DirectRoute final : public Route {
public:
    [[nodiscard]] CopiedBy copied_by() const override { return CopiedBy::none; }
    std::size_t transfer(const PingPong<Vec4>& /*particles*/, Side /*side*/,
                         const Mapping& /*mapping*/) override {
        return 0;
    }
    [[nodiscard]] unsigned vbo(const PingPong<Vec4>& particles) const override { return vbo_name(particles); }
};

/// The route for `device`. It makes one device-to-device copy into a mapped VBO.
class DeviceRoute final : public Route {
public:
    explicit DeviceRoute(std::size_t count) : vbo_(count, vbo_memory(), uninitialized) {}

    [[nodiscard]] CopiedBy copied_by() const override { return CopiedBy::cuda; }
    void add_buffers(BufferList& buffers) override { buffers.emplace_back(vbo_); }
    std::size_t transfer(const PingPong<Vec4>& particles, Side side, const Mapping& mapping) override {
        copy(mapping.view(vbo_), particles.view(side), mapping.stream());
        return 0;
    }
    [[nodiscard]] unsigned vbo(const PingPong<Vec4>& /*particles*/) const override { return vbo_name(vbo_); }

private:
    Buffer<Vec4> vbo_;
};

/// The base of the routes that go through host memory. Their VBO is not registered with CUDA, so they work
/// without interop.
class HostRoute : public Route {
public:
    explicit HostRoute(std::size_t count)
        : vbo_("uploaded particles", count * sizeof(Vec4), GlBuffer::Use::gpu) {}

    [[nodiscard]] CopiedBy copied_by() const final { return CopiedBy::host; }
    [[nodiscard]] unsigned vbo(const PingPong<Vec4>& /*particles*/) const final { return vbo_.name(); }

protected:
    GlBuffer& destination() { return vbo_; }

    /// Uploads `on_host` to the VBO, and returns its size in bytes. It synchronises the stream first, since
    /// OpenGL reads the memory at once.
    std::size_t upload(Span<const Vec4> on_host, StreamRef stream) {
        stream.synchronize();
        vbo_.upload(0, on_host.data(), on_host.size_bytes());
        return on_host.size_bytes();
    }

private:
    GlBuffer vbo_;
};

/// The route for `pageable`, and for `pinned` without shared staging. It downloads the particles into a
/// bounce buffer on the host, then uploads them to the VBO.
class BounceRoute final : public HostRoute {
public:
    BounceRoute(std::size_t count, const Memory& memory) : HostRoute(count), bounce_(count, memory) {}

    std::size_t transfer(const PingPong<Vec4>& particles, Side side, const Mapping& mapping) override {
        particles.download(side, bounce_.view(), 0, mapping.stream());
        return particles.size_bytes() + upload(bounce_.view(), mapping.stream());
    }

private:
    Buffer<Vec4> bounce_;
};

/// The route for `pinned` with shared staging. The download and the upload both use DMA, and they overlap.
class SharedStagingRoute final : public HostRoute {
public:
    SharedStagingRoute(std::size_t count, std::unique_ptr<SharedStaging> staging)
        : HostRoute(count), staging_(std::move(staging)) {}

    std::size_t transfer(const PingPong<Vec4>& particles, Side side, const Mapping& mapping) override {
        staging_->transfer(particles.view(side).data(), destination(), mapping.stream());
        return 2 * particles.size_bytes();
    }

private:
    std::unique_ptr<SharedStaging> staging_;
};

/// The route for `zero-copy`. It only uploads, since the kernels have already written to host memory.
class ZeroCopyRoute final : public HostRoute {
public:
    using HostRoute::HostRoute;

    std::size_t transfer(const PingPong<Vec4>& particles, Side side, const Mapping& mapping) override {
        return upload(particles.view(side), mapping.stream());
    }
};

/// The route for `managed`. It prefetches the particles to the host, uploads them, and prefetches them back.
/// Left to page faults, the same migrations take many times as long.
class ManagedRoute final : public HostRoute {
public:
    using HostRoute::HostRoute;

    std::size_t transfer(const PingPong<Vec4>& particles, Side side, const Mapping& mapping) override {
        const Span<const Vec4> managed = particles.view(side);
        migrate(managed, detail::Processor::host, mapping.stream());
        upload(managed, mapping.stream());
        migrate(managed, detail::Processor::device, mapping.stream());
        return 3 * managed.size_bytes();
    }

private:
    void migrate(Span<const Vec4> managed, detail::Processor to, StreamRef stream) const {
        if (!can_prefetch_) return;
        detail::prefetch(reinterpret_cast<const std::byte*>(managed.data()), managed.size_bytes(), to, stream,
                         Caller::here());
    }

    bool can_prefetch_ = current_device().concurrent_managed_access;
};

}  // namespace

std::unique_ptr<Route> make_route(const Placement& placement, std::size_t count, bool shared_staging) {
    if (!placement.draws_from_vbo()) return std::make_unique<DirectRoute>();
    switch (placement.mode) {
        case Mode::device: return std::make_unique<DeviceRoute>(count);
        case Mode::pinned:
            if (auto staging = shared_staging ? SharedStaging::if_possible(count * sizeof(Vec4)) : nullptr)
                return std::make_unique<SharedStagingRoute>(count, std::move(staging));
            return std::make_unique<BounceRoute>(count, pinned_memory());
        case Mode::pageable: return std::make_unique<BounceRoute>(count, host_memory());
        case Mode::zero_copy: return std::make_unique<ZeroCopyRoute>(count);
        case Mode::managed: return std::make_unique<ManagedRoute>(count);
        default: return std::make_unique<DirectRoute>();
    }
}

}  // namespace mote
