#pragma once

#include <cuda_runtime_api.h>

#include <mote/watch/check.hpp>

namespace mote::watching {

/// In device memory, and zero at first.
struct Scoreboard {
    unsigned long long count;
    unsigned long long inverted_first;  ///< so that the greatest is the first
    unsigned is_closed;
};

/// `verdict` is host memory that the GPU can write.
cudaError_t launch_check(const Check& check, Scoreboard* board, Verdict* verdict, cudaStream_t stream);

}  // namespace mote::watching
