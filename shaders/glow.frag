#version 450 core

layout(location = 2) uniform float sprite_size;
layout(location = 4) uniform bool as_quads;

flat in vec3 light;
in vec2 quad_offset;
out vec4 added;

void main() {
    vec2 offset = as_quads ? quad_offset : gl_PointCoord * 2.0 - 1.0;
    float falloff = sprite_size > 1.0 ? max(1.0 - dot(offset, offset), 0.0) : 1.0;
    added = vec4(light * falloff * falloff, 0.0);
}
