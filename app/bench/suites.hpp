#pragma once

#include "bench/bench.hpp"

namespace mote::app {

/// A whole frame in each memory mode.
void bench_modes(Bench& bench);
/// Each field's step kernel beside a device-to-device copy of the same bytes.
void bench_bandwidth(Bench& bench);
/// mote's `interop` frame beside a bare loop of CUDA and OpenGL calls.
void bench_overhead(Bench& bench);
/// The `pinned` route beside cudaMemcpy and glBufferSubData.
void bench_upload(Bench& bench);
/// The library's wrappers beside the raw CUDA calls.
void bench_memory(Bench& bench);
/// The frame rate in `cpu` mode, in a window where there is a display.
void bench_cpu(Bench& bench);

}  // namespace mote::app
