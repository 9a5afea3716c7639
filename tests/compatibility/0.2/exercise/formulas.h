// The formulas of the exercises. The kernels use them, and so does the check, to know what to expect.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <vector>

const int window_side = 500;
const int point_count = 50000;

// Returns where a point of the spiral is in a frame.
__host__ __device__ inline float4 place_of(int i, int count, int frame) {
    const float radius = 0.95F * float(i) / float(count);
    const float angle =
        3.1416F * float(i % 2) + 9 * radius + 0.6F * sinf(float(i % 1009)) - 0.02F * float(frame);
    return make_float4(radius * cosf(angle), radius * sinf(angle), 0, 1);
}

// Returns where a point of the curve is after one step. It takes its x from another point.
__host__ __device__ inline float4 stepped(const float4* before, int i, int count) {
    return make_float4(before[(i + count - count / 1000) % count].x, before[i].y, 0, 1);
}

// Returns the points of the curve before the first step.
inline std::vector<float4> first_points() {
    std::vector<float4> points;
    for (int i = 0; i < point_count; ++i) {
        const float along = 6.28319F * float(i) / float(point_count);
        points.push_back(make_float4(0.8F * sinf(2 * along) + 0.04F * sinf(float(i % 1009)),
                                     0.8F * sinf(3 * along) + 0.04F * sinf(float(i % 89)), 0, 1));
    }
    return points;
}

// Returns a pixel of the ripples in a frame.
__host__ __device__ inline uchar4 colour_of(int x, int y, int frame) {
    const float wave = sinf(0.08F * hypotf(float(x - 150), float(y - 200)) - 0.15F * float(frame)) +
                       sinf(0.08F * hypotf(float(x - 350), float(y - 300)) - 0.15F * float(frame));
    return make_uchar4((unsigned char)(30 + 14 * wave), (unsigned char)(110 + 50 * wave),
                       (unsigned char)(170 + 40 * wave), 255);
}
