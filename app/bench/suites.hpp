#pragma once

#include "bench/bench.hpp"

namespace mote::app {

/// A whole frame in each memory mode.
void bench_modes(Bench& bench);
/// Each field's step kernel beside a device-to-device copy of the same bytes.
void bench_bandwidth(Bench& bench);
/// mote's `interop` frame beside a bare loop of CUDA and OpenGL calls.
void bench_overhead(Bench& bench);
/// The splat renderer beside the classic loop of map, kernel, unmap and GL_POINTS.
void bench_render(Bench& bench);
/// The frame by count, mode and block size, with and without drawing.
void bench_sweep(Bench& bench);
/// The `pinned` route beside cudaMemcpy and glBufferSubData.
void bench_upload(Bench& bench);
/// The library's wrappers beside the raw CUDA calls.
void bench_memory(Bench& bench);
/// Interactions a second.
void bench_galaxy(Bench& bench);
/// The `reference` preset, on the cases of NVIDIA's `particles` sample.
void bench_spheres(Bench& bench);
/// Bounds, grid and neighbour count, on the case of cuNSearch's demo.
void bench_neighbours(Bench& bench);
/// Steps a second, memory, and how both grow with the count.
void bench_water(Bench& bench);
/// The dam break's front against time, in Martin and Moyce's units.
void bench_surge(Bench& bench);
/// Statistics and break conditions beside a device copy, and what an open table costs.
void bench_inspect(Bench& bench);
/// mote::watch when off, and its checks and snapshots beside a device copy.
void bench_watch(Bench& bench);
/// Each file format beside a plain read.
void bench_load(Bench& bench);
/// `galaxy` on one core beside a scalar loop.
void bench_simd(Bench& bench);
/// Each scene's frame rate in `cpu` mode, in a window where there is a display.
void bench_cpu(Bench& bench);

}  // namespace mote::app
