#version 450 core

// Makes one 3D image from another. It is compiled three times:
//   FROM_SUMS smooths the voxels' sums along an axis.
//   FROM_FINE smooths an image along an axis.
//   SHRINK makes the coarse grid.

layout(local_size_x = 32, local_size_y = 4, local_size_z = 2) in;
#include "liquid.glsl"

layout(std430, binding = 1) readonly buffer Sums { uint sums[]; };
layout(binding = 0, rg16f) uniform writeonly image3D result;

#ifndef SHRINK
layout(location = 0) uniform ivec3 axis;

vec2 value_at(ivec3 at) {
    at = clamp(at, ivec3(0), sides - 1);
#ifdef FROM_SUMS
    uint sum = sums[at.x + sides.x * (at.y + sides.y * at.z)];
    if (foam_speed == 0.0) return vec2(min(float(sum) / weight_unit, 6e4), 0.0);
    return vec2(float(sum & ((1u << foam_shift) - 1u)) / weight_unit, float(sum >> foam_shift) / foam_unit);
#else
    return texelFetch(fine, at, 0).rg;
#endif
}
#endif

void main() {
    ivec3 at = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(at, imageSize(result)))) return;
    vec2 sum = vec2(0.0);
#ifdef SHRINK
    // Each sample is the mean of eight voxels.
    for (int corner = 0; corner < 8; ++corner)
        sum += fine_at(low + voxel * vec3(4 * at + 1 + 2 * ((ivec3(corner) >> ivec3(0, 1, 2)) & 1))) / 8.0;
#else
    const float binomial[4] = float[](20.0, 15.0, 6.0, 1.0);
    for (int offset = -3; offset <= 3; ++offset) sum += value_at(at + axis * offset) * binomial[abs(offset)] / 64.0;
#endif
    imageStore(result, at, vec4(sum, 0.0, 0.0));
}
