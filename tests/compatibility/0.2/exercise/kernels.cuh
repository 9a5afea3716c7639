// The kernels of the exercises. The check uses its own copy of this file, so leave it as it is.
#pragma once

#include "formulas.h"

// Writes the points of the spiral from `first` up to `end`, out of `count`. It needs a thread for each.
__global__ void place_part(float4* points, int count, int frame, int first, int end) {
    const int i = first + int(blockIdx.x * blockDim.x + threadIdx.x);
    if (i < end) points[i] = place_of(i, count, frame);
}

// Writes all the points of the spiral. It needs a thread for each.
__global__ void place(float4* points, int count, int frame) {
    const int i = int(blockIdx.x * blockDim.x + threadIdx.x);
    if (i < count) points[i] = place_of(i, count, frame);
}

// Takes the curve one step on. It needs a thread for each point.
__global__ void step(const float4* before, float4* after, int count) {
    const int i = int(blockIdx.x * blockDim.x + threadIdx.x);
    if (i < count) after[i] = stepped(before, i, count);
}

// Paints the ripples. It needs a thread for each pixel, in a grid of two dimensions.
__global__ void paint(cudaSurfaceObject_t surface, int frame) {
    const int x = int(blockIdx.x * blockDim.x + threadIdx.x);
    const int y = int(blockIdx.y * blockDim.y + threadIdx.y);
    if (x < window_side && y < window_side) surf2Dwrite(colour_of(x, y, frame), surface, 4 * x, y);
}
