// Thomas' attractor: each coordinate follows the sine of the next. Less friction gives more chaos.

MOTE_SLIDER(friction, 0.19F, 0.1F, 0.33F);
MOTE_SLIDER(dt, 0.06F, 0, 0.2F);

constexpr float scale = 5;  // from the view's units to the attractor's

__global__ void step(const float4* before, float4* after, size_t count, float /*time*/) {
    const size_t i = (static_cast<size_t>(blockIdx.x) * blockDim.x) + threadIdx.x;
    if (i >= count) return;

    const float4 p = before[i];
    const float vx = sinf(scale * p.y) / scale - friction * p.x;
    const float vy = sinf(scale * p.z) / scale - friction * p.y;
    const float vz = sinf(scale * p.x) / scale - friction * p.z;
    after[i] = float4{p.x + dt * vx, p.y + dt * vy, p.z + dt * vz, 3.5F * sqrtf(vx * vx + vy * vy + vz * vz)};
}
