// A first kernel. Save this file, and mote runs the new code on the same particles.
// x, y and z are a position, best within 1 of the origin; w is a colour, from 0 to 1.

MOTE_SLIDER(speed, 1.0F, 0, 4);  // its name, its usual value, its least and its most
MOTE_SLIDER(arms, 0.6F, 0, 2);

__global__ void step(const float4* before, float4* after, size_t count, float time) {
    const size_t i = (static_cast<size_t>(blockIdx.x) * blockDim.x) + threadIdx.x;
    if (i >= count) return;  // the last block has threads to spare

    const float4 p = before[i];
    const float radius = sqrtf(p.x * p.x + p.y * p.y);
    const float crowding = sinf(2 * atan2f(p.y, p.x) + 9 * radius - time);
    const float turn = 0.01F * speed * (1 + arms * crowding) / (radius + 0.3F);
    after[i] = float4{p.x * cosf(turn) - p.y * sinf(turn), p.x * sinf(turn) + p.y * cosf(turn), p.z * 0.99F,
                      1 - radius};
}
