#version 450 core

// Finishes a picture of flat points, which have no normals to light. A pixel is darkened by how far its
// neighbours stand in front of it (eye-dome lighting), lit by the slope that they make, and
// faded with its distance.

layout(binding = 0) uniform sampler2D image;
layout(location = 0) uniform float gain;
layout(location = 1) uniform float strength; // per unit of the scene
layout(location = 2) uniform float reach;    // in pixels
layout(location = 3) uniform float focal_length;
layout(location = 5) uniform vec2 fog_range;
#include "depth.glsl"

out vec4 colour;

void main() {
    colour = vec4(texelFetch(image, ivec2(gl_FragCoord.xy), 0).rgb, 1.0);
    if (texelFetch(depth, ivec2(gl_FragCoord.xy), 0).r == 1.0) return;

    float here = distance_at(gl_FragCoord.xy);
    float cover = 0.0;
    vec2 offset = vec2(reach, 0.0);
    for (int i = 0; i < 4; ++i, offset = vec2(-offset.y, offset.x)) {
        vec2 rise = here - vec2(distance_at(gl_FragCoord.xy + offset),
                                distance_at(gl_FragCoord.xy + 2.0 * (offset + vec2(-offset.y, offset.x))));
        // The limit keeps what lies among scattered points from going black.
        cover += dot(clamp(rise * strength * vec2(9.0, 4.0), 0.0, 0.3), vec2(0.6, 0.4));
    }
        // Of opposite neighbours the closer in depth counts, since the other may be a gap between points.
    vec2 wide = vec2(2.0 * reach, 0.0);
    vec4 around = vec4(distance_at(gl_FragCoord.xy + wide), distance_at(gl_FragCoord.xy + wide.yx),
                       distance_at(gl_FragCoord.xy - wide), distance_at(gl_FragCoord.xy - wide.yx)) - here;
    vec2 slope = mix(-around.zw, around.xy, lessThan(abs(around.xy), abs(around.zw))) * focal_length / (here * wide.x);
    vec3 normal = normalize(vec3(all(lessThan(abs(slope), vec2(12.0))) ? slope : vec2(0.0), 1.0));
    float lit = 0.72 + 0.42 * dot(normal, normalize(vec3(-0.45, 0.7, 0.55)));
    float fog = 1.0 - 0.6 * smoothstep(fog_range.x, fog_range.y, here);
    colour.rgb *= 1.2 * gain * fog * lit * exp(-cover);
}
