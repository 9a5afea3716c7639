#version 450 core

// Finds the bright lines that a wavy surface throws on the floor, which are called caustics. A ray of light falls
// straight down, bends at the surface, and adds its light where it lands. The floor has a cell under each column of
// voxels, and each cell is sent four rays.

layout(local_size_x = 8, local_size_y = 8) in;
#include "liquid.glsl"

layout(std430, binding = 4) buffer Caustics { uint caustics[]; };

void main() {
    ivec2 ray = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(ray, 2 * sides.xz))) return;
    vec2 landing = low.xz + (vec2(ray) + 0.5) * 0.5 * voxel.xz;
    vec3 origin = vec3(landing.x, high.y, landing.y);
    const vec3 down = vec3(0.0, -1.0, 0.0);
    float fall = march(origin, down, vec2(0.0, high.y - low.y));
    if (fall >= 0.0) {
        vec3 place = origin + down * fall;
        vec3 bent = refract(down, normal_at(place), 0.75);
        landing += bent.xz * min(place.y - low.y, 0.3 * scale) / max(-bent.y, 0.5);
    }

    vec2 in_cells = (landing - low.xz) / voxel.xz - 0.5;
    ivec2 first = ivec2(floor(in_cells));
    for (int corner = 0; corner < 4; ++corner) {
        ivec2 offset = ivec2(corner & 1, corner >> 1);
        vec2 shares = 1.0 - abs(in_cells - vec2(first + offset));
        ivec2 at = clamp(first + offset, ivec2(0), sides.xz - 1);
        atomicAdd(caustics[at.x + sides.x * at.y], uint(shares.x * shares.y * weight_unit / 4.0 + 0.5));
    }
}
