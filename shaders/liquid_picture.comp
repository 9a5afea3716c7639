#version 450 core

// Traces one ray for each pixel. Where it meets the liquid, it splits into a reflected ray and a refracted one, and
// the liquid absorbs some of the second's light on its way.

layout(local_size_x = 8, local_size_y = 8) in;
#include "liquid.glsl"
#include "liquid_scenery.glsl"

layout(std430, binding = 3) readonly buffer Spray { uint spray[]; };
layout(binding = 0, rgba8) uniform writeonly image2D picture;

// Returns the normal of the tank's side that a place lies in, or zero.
vec3 side_normal(vec3 place) {
    vec3 near = 0.02 * voxel;
    return step(high - near, place) - step(place, vec3(max(low.x, wall), low.yz) + near);
}

// Foam is where fast liquid is mixed with air, which the coarse grid sees as a density short of that under a smooth
// surface. Noise breaks it up into patches.
float foam_at(vec3 place, vec3 normal) {
    vec2 here = fine_at(place - normal * voxel.y);
    float air = 1.0 - coarse_at(place - normal * 4.0 * voxel.y) * per_full_voxel();
    float amount = here.g / max(here.r, 1e-3) * smoothstep(0.1, 0.55, air);
    if (amount <= 0.0) return 0.0;
    float patches = 0.6 * value_noise(place / (0.02 * scale)) + 0.4 * value_noise(place / (0.006 * scale));
    return 0.92 * smoothstep(0.0, 0.75, amount * (0.35 + 1.1 * patches) - 0.06);
}

vec3 liquid_colour(vec3 place, vec3 direction, float blur) {
    vec3 side = side_normal(place);
    bool is_side = dot(side, direction) < 0.0;
    vec3 normal = is_side ? normalize(side) : normal_at(place);
    // A normal that the smoothing has turned away from the eye is taken as just grazing.
    normal = normalize(normal - direction * max(dot(normal, direction) + 0.04, 0.0));

    vec3 bent = refract(direction, normal, 0.75);
    vec2 span = vec2(0.0, min(span_in_grid(place, bent).y, distance_to_scenery(place, bent)));
    float thickness = thickness_along(place, bent, span);
    // A ray that leaves the liquid soon is bent back, so thin sheets and drops shift what is behind them only a little.
    vec3 onward = normalize(mix(direction, bent, smoothstep(0.0, 0.06, thickness)));
    vec3 sun_here = sun_at(place + sun * 5.0 * voxel.y);
    vec3 passing = exp(-absorption.rgb * thickness);
    vec3 colour = scenery(place, onward, 2.0 * blur, 0.004) * passing +
                  glow * (1.0 - exp(-3.0 * thickness)) * (0.55 + 0.6 * sun_here.g);

    // This is Schlick's approximation of the share that is reflected.
    float reflected = 0.03 + 0.97 * pow(1.0 + dot(direction, normal), 5.0);
    vec3 mirrored = reflect(direction, normal);
    colour = mix(colour, mirrored.y > 0.0 || is_side ? scenery(place, mirrored, blur, 0.01) : mix(glow, horizon, 0.35), reflected);
    if (is_side) return colour;
    vec3 foam = 0.85 * (1.4 * skylight + sunlight * sun_here * (0.35 + 0.45 * max(dot(normal, sun), 0.0)));
    return mix(colour, foam, foam_at(place, normal));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, picture_size))) return;
    vec2 on_screen = 2.0 * (vec2(pixel) + 0.5) / vec2(picture_size) - 1.0;
    vec4 near = upright_from_clip * vec4(on_screen, -1.0, 1.0);
    vec4 further = upright_from_clip * vec4(on_screen, 0.9, 1.0);
    vec3 origin = near.xyz / near.w;
    vec3 direction = normalize(further.xyz / further.w - origin);
    float blur = parallel_scale > 0.0 ? 1.0 / parallel_scale : 0.0;
    float spread = parallel_scale > 0.0 ? 0.0 : 1.0 / focal_length;

    float distance = distance_to_scenery(origin, direction);
    vec2 span = span_in_grid(origin, direction);
    float to_liquid = march(origin, direction, vec2(span.x, min(span.y, distance)));
    vec3 colour = background.rgb;
    if (to_liquid >= 0.0) {
        distance = to_liquid;
        colour = liquid_colour(origin + direction * distance, direction, blur + spread * distance);
    } else if (distance < 1e29 || background.w == 0.0) {
        colour = scenery(origin, direction, blur, spread);
    }

    int index = 2 * (pixel.x + picture_size.x * pixel.y);
    vec4 behind = clip_from_upright * vec4(origin + direction * min(distance, 40.0 * scale), 1.0);
    if (spray[index] > 0u && uintBitsToFloat(~spray[index + 1]) < 0.5 + 0.5 * behind.z / behind.w)
        colour = mix(vec3(1.1, 1.15, 1.2), colour, exp(-float(spray[index]) / 3200.0));

    // Bright light is compressed smoothly. A chosen background is left as it is.
    colour *= exposure;
    if (background.w == 0.0) colour = 1.0 - exp(-1.35 * colour);
    float dither = (fract(dot(vec2(pixel), vec2(0.7548777, 0.5698403))) - 0.5) / 260.0;
    imageStore(picture, pixel, vec4(sqrt(colour) + dither, 1.0));
}
