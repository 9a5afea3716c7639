#version 450 core

flat in vec3 light;
#if defined(QUADS)
in vec2 offset;
#elif defined(DOTS)
layout(location = 3) uniform float radius; // in pixels
flat in vec2 centre; // in radii
#endif
out vec4 colour;

void main() {
#if defined(PIXELS)
    const vec2 offset = vec2(0.0);
#elif defined(DOTS)
    vec2 offset = gl_FragCoord.xy / radius - centre; // gl_PointCoord would follow a size that the driver has rounded
#endif
    float falloff = max(1.0 - dot(offset, offset), 0.0);
#ifdef GLOW
    colour = vec4(light * falloff * falloff, 0.0);
#else
    if (falloff <= 0.0) discard;
    colour = vec4(light, 1.0);
#endif
}
