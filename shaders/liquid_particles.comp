#version 450 core

// Visits each particle of a VBO. It is compiled three times:
//   DEPOSIT shares a particle out among the eight voxels around it.
//   MEASURE sums the density at a sample of the particles, for data whose spacing is not known.
//   SPRAY draws a particle that is too far from others to make a surface as a few droplets in a little mist.

layout(local_size_x = 256) in;
#include "liquid.glsl"

layout(std430, binding = 0) readonly buffer Particles { vec4 particles[]; };
layout(std430, binding = 1) buffer Sums { uint sums[]; };
// For each pixel, the droplets' cover, and the inverted bits of the nearest one's depth.
layout(std430, binding = 3) buffer Spray { uint spray[]; };

// Adds a soft disc to the spray. Its radius is in voxels.
void draw_droplet(vec3 place, float size, float strength) {
    vec4 clip = clip_from_upright * vec4(place, 1.0);
    if (abs(clip.z) >= clip.w) return;
    vec2 centre = (0.5 + 0.5 * clip.xy / clip.w) * vec2(picture_size);
    float wanted = size * voxel.x * (parallel_scale > 0.0 ? parallel_scale : focal_length / clip.w);
    float radius = clamp(wanted, 1.1, 14.0);
    strength *= min(wanted * wanted / (radius * radius), 1.0);
    ivec2 last = min(ivec2(centre + radius), picture_size - 1);
    for (int y = max(int(centre.y - radius), 0); y <= last.y; ++y) {
        for (int x = max(int(centre.x - radius), 0); x <= last.x; ++x) {
            vec2 offset = (vec2(x, y) + 0.5 - centre) / radius;
            float cover = strength * (1.0 - dot(offset, offset));
            if (cover <= 0.0) continue;
            int pixel = 2 * (x + picture_size.x * y);
            atomicAdd(spray[pixel], uint(cover * 4096.0));
            atomicMax(spray[pixel + 1], ~floatBitsToUint(0.5 + 0.5 * clip.z / clip.w));
        }
    }
}

void main() {
#ifdef MEASURE
    uint index = gl_GlobalInvocationID.x * (uint(particles.length()) / 4096u + 1u);
#else
    uint index = gl_GlobalInvocationID.x;
#endif
    if (index >= particles.length()) return;
    vec4 particle = particles[index];
    vec3 place = (upright_from_scene * vec4(particle.xyz, 1.0)).xyz;
    if (!all(greaterThanEqual(place, low)) || !all(lessThanEqual(place, high))) return; // a NaN fails too

#if defined(DEPOSIT)
    vec3 in_voxels = (place - low) / voxel - 0.5;
    ivec3 first = ivec3(floor(in_voxels));
    vec3 beyond = in_voxels - vec3(first);
    float foam = foam_speed > 0.0 ? smoothstep(0.22, 0.75, particle.w / foam_speed) : 0.0;
    for (int corner = 0; corner < 8; ++corner) {
        ivec3 offset = (ivec3(corner) >> ivec3(0, 1, 2)) & 1;
        vec3 shares = mix(1.0 - beyond, beyond, vec3(offset));
        float weight = shares.x * shares.y * shares.z;
        // What falls beyond a wall stays inside it, so that the liquid is as dense there as anywhere.
        ivec3 at = clamp(first + offset, ivec3(0), sides - 1);
        atomicAdd(sums[at.x + sides.x * (at.y + sides.y * at.z)],
                  uint(weight * weight_unit + 0.5) + (uint(weight * foam * foam_unit + 0.5) << foam_shift));
    }
#elif defined(MEASURE)
    atomicAdd(density_sum, uint(16.0 * min(fine_at(place).r, 500.0) + 0.5));
    atomicAdd(density_samples, 1u);
#else
    // A droplet fades as it nears the surface, so that it never appears or vanishes at once.
    float strength = 1.0 - smoothstep(0.45, 1.0, fine_at(place).r * per_full_voxel() / surface_level);
    if (strength <= 0.0) return;
    draw_droplet(place, 2.4, 0.011 * strength * strength); // the mist
    // The droplets' places and sizes vary smoothly with the particle's place, so that they drift and do not flicker.
    for (int droplet = 0; droplet < 4; ++droplet) {
        vec3 wobble = sin(0.31 * place.yzx / voxel + 0.17 * place.zxy / voxel + float(droplet) * vec3(1.7, 2.9, 4.3));
        draw_droplet(place + 1.5 * voxel * wobble, 0.14 + 0.1 * wobble.x * wobble.y, 0.85 * strength);
    }
#endif
}
