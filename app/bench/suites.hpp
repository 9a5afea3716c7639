#pragma once

#include "bench/bench.hpp"

namespace mote::app {

/// Times a whole frame in each memory mode.
void bench_modes(Bench& bench);
/// Compares each field's step kernel with a device-to-device copy of the same bytes.
void bench_bandwidth(Bench& bench);
/// Compares mote's `interop` frame with a bare loop of CUDA and OpenGL calls.
void bench_overhead(Bench& bench);
/// Compares the splat renderer with the classic loop of map, kernel, unmap and GL_POINTS.
void bench_render(Bench& bench);
/// Measures the viewing of files: orbiting many points and spheres, their memory, and playing a folder.
void bench_data(Bench& bench);
/// Times a frame at each count, mode and block size, with and without drawing.
void bench_sweep(Bench& bench);
/// Compares the `pinned` route with cudaMemcpy and glBufferSubData.
void bench_upload(Bench& bench);
/// Compares the library's wrappers with the raw CUDA calls.
void bench_memory(Bench& bench);
/// Measures how many gravitational interactions the direct sum computes in a second.
void bench_galaxy(Bench& bench);
/// Measures the speed and the error of tree gravity.
void bench_tree(Bench& bench);
/// Times the `reference` preset of `spheres`, on the cases of NVIDIA's `particles` sample.
void bench_spheres(Bench& bench);
/// Times a neighbour search (bounds, grid and count), on the case of cuNSearch's demo.
void bench_neighbours(Bench& bench);
/// Measures the step rate and the memory use of `water`, and how both change with the count.
void bench_water(Bench& bench);
/// Times whole frames of water in the style `surface`.
void bench_surface(Bench& bench);
/// Measures the position of the dam break's front against time, in Martin and Moyce's units.
void bench_surge(Bench& bench);
/// Compares statistics and break conditions with a device copy, and measures what an open table costs.
void bench_inspect(Bench& bench);
/// Times mote::watch when it is off, and compares its checks and snapshots with a device copy.
void bench_watch(Bench& bench);
/// Adds the rows of `watch` that are about viewing another process while it runs.
void bench_live_view(Bench& bench);
/// Runs as that other process, which `mote bench` starts under this name.
inline constexpr const char* watched_program_suite = "watched-program";
void run_watched_program(std::size_t count);
/// Measures the frame rate and the delay of `--serve`, over loopback and over a slow link.
void bench_serve(Bench& bench);
/// Compares the loading of each file format with a plain read.
void bench_load(Bench& bench);
/// Adds the rows of `load` that are about text trajectories.
void bench_trajectory_loads(Bench& bench);
/// Compares `galaxy` on one core with a scalar loop.
void bench_simd(Bench& bench);
/// Measures each scene's frame rate in `cpu` mode, in a window if there is a display.
void bench_cpu(Bench& bench);

}  // namespace mote::app
