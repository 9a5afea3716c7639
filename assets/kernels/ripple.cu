// Each particle finds its place in a square sheet from its index, and eases toward a wave on it.

MOTE_SLIDER(frequency, 14.0F, 1, 40);
MOTE_SLIDER(height, 0.18F, 0, 0.5F);

__global__ void step(const float4* before, float4* after, size_t count, float time) {
    const size_t i = (static_cast<size_t>(blockIdx.x) * blockDim.x) + threadIdx.x;
    if (i >= count) return;

    const auto side = static_cast<size_t>(ceilf(sqrtf(static_cast<float>(count))));
    const size_t row = i / side;
    const float x = 1.8F * static_cast<float>(i % side) / static_cast<float>(side) - 0.9F;
    const float y = 1.8F * static_cast<float>(row) / static_cast<float>(side) - 0.9F;
    const float distance = sqrtf(x * x + y * y);
    const float wave = cosf(frequency * distance - 3 * time) / (1 + 2 * distance);

    const float4 p = before[i];
    after[i] = float4{p.x + 0.1F * (x - p.x), p.y + 0.1F * (y - p.y), p.z + 0.1F * (height * wave - p.z),
                      0.5F + 0.7F * wave};
}
