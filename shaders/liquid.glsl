// What all passes of the style `surface` share. They work in a frame whose y axis points up. The block must match
// LiquidConstants in render/liquid_pass.cpp.

layout(std140, binding = 0) uniform Liquid {
    mat4 upright_from_scene;
    mat4 clip_from_upright;
    mat4 upright_from_clip;
    vec3 low; // the grid's lowest corner
    float scale; // about the radius of the scene
    vec3 high;
    float wall; // the x of a moving wall, which is below `low` if there is none
    vec3 voxel; // a voxel's sides
    float particles_per_voxel; // within the liquid; 0 if that has to be measured
    ivec3 sides; // the grid's, in voxels
    float foam_speed; // a particle's fourth component is its speed if this is not 0
    vec4 ball; // its centre and radius
    vec4 absorption; // for each `scale` of thickness; w is the floor's height
    vec4 background; // w says whether it takes the place of the sky and the floor
    vec3 glow; // the light that thick liquid scatters
    float exposure;
    ivec2 picture_size;
    float focal_length; // in pixels
    float parallel_scale; // an orthographic camera's pixels per unit, or else 0
};

// A voxel's sum holds the particles' weights in its low bits, and the weights of their foam above those.
const float weight_unit = 1024.0;
const float foam_unit = 256.0;
const int foam_shift = 18;

// The sum of the density at some particles, and their number.
layout(std430, binding = 2) buffer Measured { uint density_sum; uint density_samples; };

layout(binding = 0) uniform sampler3D fine; // the smoothed particles in a voxel, and their foam
layout(binding = 1) uniform sampler3D coarse; // the same, for blocks of 4 × 4 × 4 voxels

// The surface lies where the density is this share of that within the liquid.
const float surface_level = 0.42;

float per_full_voxel() {
    if (particles_per_voxel > 0.0) return 1.0 / particles_per_voxel;
    return 16.0 * float(density_samples) / max(float(density_sum), 1.0);
}

vec2 fine_at(vec3 place) { return textureLod(fine, (place - low) / (high - low), 0.0).rg; }

float coarse_at(vec3 place) {
    return textureLod(coarse, (place - low) / (voxel * 4.0 * vec3(textureSize(coarse, 0))), 0.0).r;
}

// Returns the direction in which the density falls.
vec3 normal_at(vec3 place) {
    vec4 step = vec4(1.3 * voxel, 0.0);
    vec3 fall = vec3(fine_at(place - step.xww).r - fine_at(place + step.xww).r,
                     fine_at(place - step.wyw).r - fine_at(place + step.wyw).r,
                     fine_at(place - step.wwz).r - fine_at(place + step.wwz).r);
    return normalize(fall + vec3(0.0, 1e-6, 0.0));
}

// Returns the distances at which a ray enters and leaves the grid. It misses if the first is the greater.
vec2 span_in_grid(vec3 origin, vec3 direction) {
    vec3 inverse = 1.0 / mix(direction, vec3(1e-8), lessThan(abs(direction), vec3(1e-8)));
    vec3 a = (vec3(max(low.x, wall), low.yz) - origin) * inverse;
    vec3 b = (high - origin) * inverse;
    vec3 enter = min(a, b);
    vec3 leave = max(a, b);
    return vec2(max(max(enter.x, enter.y), max(enter.z, 0.0)), min(min(leave.x, leave.y), leave.z));
}

// Marches along a ray, and returns the distance at which it meets the liquid within a span, or else -1. It takes long
// steps where the coarse grid is empty.
float march(vec3 origin, vec3 direction, vec2 span) {
    float level = surface_level / per_full_voxel();
    float step = min(voxel.x, min(voxel.y, voxel.z));
    float outside = span.x;
    for (float at = span.x; at < span.y;) {
        vec3 place = origin + direction * at;
        bool is_empty = coarse_at(place) < 0.01 * level;
        if (!is_empty && fine_at(place).r > level) {
            for (int halving = 0; halving < 6 && at > span.x; ++halving) {
                float middle = 0.5 * (outside + at);
                if (fine_at(origin + direction * middle).r > level) at = middle; else outside = middle;
            }
            return at;
        }
        outside = at;
        float next = at + (is_empty ? 3.5 : 0.8) * step;
        if (next <= at) break; // the eye is so far away that a float cannot take the step
        at = next;
    }
    return -1.0;
}
