#pragma once

#include <memory>

#include <mote/core/vector.hpp>
#include <mote/interop/mapping.hpp>
#include <mote/interop/mode.hpp>

namespace mote {

/// How a frame of particles gets from where kernels left it into a VBO. Each mode has one.
class Route {
public:
    /// Who does the copying, and so which clock can time it.
    enum class Carrier : std::uint8_t { nobody, cuda, host };

    Route() = default;
    Route(const Route&) = delete;
    Route& operator=(const Route&) = delete;
    virtual ~Route() = default;

    [[nodiscard]] virtual Carrier carrier() const = 0;

    /// Adds what the route needs in the frame's one mapping.
    virtual void add_buffers(BufferList& /*buffers*/) {}

    /// Sends one side on its way, and returns the bytes that crossed the bus.
    virtual std::size_t carry(const PingPong<Vec4>& particles, Side side, const Mapping& mapping) = 0;

    /// What to draw from, after the unmap and the swap.
    [[nodiscard]] virtual unsigned vbo(const PingPong<Vec4>& particles) const = 0;
};

/// `shared_staging` is what the probe found: whether CUDA can page-lock an OpenGL staging buffer.
std::unique_ptr<Route> make_route(const Placement& placement, std::size_t count, bool shared_staging);

}  // namespace mote
