// Beads on a spring of their own, watched by one line. Late in the run, one of them divides by zero.
#include <cmath>
#include <cstdio>

#include <mote/cuda/launch.hpp>
#include <mote/watch/watch.hpp>

struct Bead {
    float3 position;
    float3 velocity;
    float mass;
};
MOTE_LAYOUT(Bead, position, velocity, mass);

constexpr int count = 20'000;
constexpr int steps = 1000;

__global__ void start(Bead* beads) {
    const int i = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
    if (i >= count) return;
    const float radius = sqrtf(static_cast<float>(i + 1) / count);
    const float angle = 2.39996F * static_cast<float>(i);
    beads[i] = {{radius * cosf(angle), radius * sinf(angle), 0},
                {-radius * sinf(angle), radius * cosf(angle), sinf(9 * radius) / 3},
                1};
}

__global__ void advance(Bead* beads, int step) {
    const int i = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
    if (i >= count) return;
    Bead& bead = beads[i];
    // The bug: beads evaporate, and nothing stops at zero. Bead 12345 is the first to have no mass left.
    const int lifetime = 900 + (i + count - 12'345) % count;
    bead.mass = static_cast<float>(lifetime - step) / static_cast<float>(lifetime);
    const float kick = -0.01F / bead.mass;
    bead.velocity = {bead.velocity.x + kick * bead.position.x, bead.velocity.y + kick * bead.position.y,
                     bead.velocity.z + kick * bead.position.z};
    bead.position = {bead.position.x + 0.01F * bead.velocity.x, bead.position.y + 0.01F * bead.velocity.y,
                     bead.position.z + 0.01F * bead.velocity.z};
}

int main() {
    Bead* beads = nullptr;
    if (const cudaError_t error = cudaMalloc(&beads, count * sizeof(Bead)); error != cudaSuccess) {
        std::fprintf(stderr, "this needs a GPU: %s\n", cudaGetErrorString(error));
        return 3;
    }
    mote::launch({"start", count}, start, beads);
    for (int step = 0; step < steps; ++step) {
        mote::launch({"advance", count}, advance, beads, step);
        mote::watch("beads", beads, count);
    }
    return cudaFree(beads) == cudaSuccess ? 0 : 1;
}
