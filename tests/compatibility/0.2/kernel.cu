MOTE_SLIDER(lift, 0.5F, 0, 2);

__global__ void step(const float4* before, float4* after, size_t count, float time) {
    const size_t i = (static_cast<size_t>(blockIdx.x) * blockDim.x) + threadIdx.x;
    if (i < count) after[i] = {before[i].x, lift * time, before[i].z, before[i].w};
}
