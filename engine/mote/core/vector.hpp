#pragma once

#include <cmath>

#include <mote/core/host_device.hpp>

namespace mote {

/// The little vector maths that kernels and CPU loops share, with no toolkit needed.
struct Vec3 {
    float x, y, z;
};

/// Aligned as float4 is, so that a thread moves it in one instruction.
struct alignas(16) Vec4 {
    float x, y, z, w;
};

MOTE_HOST_DEVICE inline Vec3 operator+(Vec3 a, Vec3 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
MOTE_HOST_DEVICE inline Vec3 operator-(Vec3 a, Vec3 b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
MOTE_HOST_DEVICE inline Vec3 operator*(Vec3 a, float s) {
    return {a.x * s, a.y * s, a.z * s};
}
MOTE_HOST_DEVICE inline float dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
MOTE_HOST_DEVICE inline Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
MOTE_HOST_DEVICE inline float length(Vec3 a) {
    return sqrtf(dot(a, a));
}
MOTE_HOST_DEVICE inline Vec3 xyz(const Vec4& a) {
    return {a.x, a.y, a.z};
}
MOTE_HOST_DEVICE inline Vec4 with_w(Vec3 a, float w) {
    return {a.x, a.y, a.z, w};
}
MOTE_HOST_DEVICE inline Vec3 mix(Vec3 a, Vec3 b, float t) {
    return a + (b - a) * t;
}

}  // namespace mote
