#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <map>

namespace mote::check {

/// Works out which CUDA work is certain to finish before which other. It goes by what CUDA promises, and not
/// by how long things took, so it finds a race even in a run where the race did no harm.
///
/// Work is numbered within its stream. Each stream, each event and the host have a *clock*, which holds for
/// every stream the last piece of work that they come after.
class StreamOrder {
public:
    struct Work {
        cudaStream_t stream = nullptr;
        std::uint64_t number = 0;
    };

    /// Notes that a piece of work was put into a stream.
    Work enqueue(cudaStream_t stream);
    /// Whether the newest work in `stream` comes after `earlier`.
    [[nodiscard]] bool comes_after(cudaStream_t stream, const Work& earlier);

    void record(cudaEvent_t event, cudaStream_t stream);
    void stream_waits(cudaStream_t stream, cudaEvent_t event);
    void host_waits(cudaStream_t stream);
    void host_waits(cudaEvent_t event);
    void host_waits_for_device();

private:
    using Clock = std::map<cudaStream_t, std::uint64_t>;

    struct Stream {
        bool is_blocking = true;  ///< Whether it and the default stream wait for one another.
        Clock clock;
    };

    static void join(Clock& into, const Clock& other);

    std::map<cudaStream_t, Stream> streams_;
    std::map<cudaEvent_t, Clock> events_;
    Clock host_;
};

}  // namespace mote::check
