#version 450 core

// Compiled once each for PIXELS, DOTS and QUADS.

layout(location = 0) in vec4 particle; // a position, and the value that colours it

layout(location = 0) uniform mat4 view_projection;
layout(location = 1) uniform float focus_distance;
layout(location = 2) uniform vec2 quad_reach;
layout(location = 3) uniform vec2 value_range;
layout(location = 4) uniform vec3 palette[5];

flat out vec3 light;
#ifdef QUADS
out vec2 offset;
#endif

vec3 colour_of(float value) {
    float place = 4.0 * (value - value_range.x) / (value_range.y - value_range.x);
    vec3 colour = palette[0];
    for (int i = 1; i < 5; ++i) colour = mix(colour, palette[i], clamp(place - float(i - 1), 0.0, 1.0));
    return colour;
}

void main() {
    gl_Position = view_projection * vec4(particle.xyz, 1.0);

    // Near particles lie further apart on the screen. Brightening them makes up for that, and reads as depth.
    float nearness = min(focus_distance / gl_Position.w, 3.0);
    light = colour_of(particle.w) * nearness * nearness;

#ifdef QUADS
    offset = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    gl_Position.xy += offset * quad_reach * gl_Position.w;
#endif
}
