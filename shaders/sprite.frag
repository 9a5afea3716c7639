#version 450 core

flat in vec3 light;
#ifdef QUADS
in vec2 offset;
#endif
out vec4 colour;

void main() {
#if defined(PIXELS)
    const vec2 offset = vec2(0.0);
#elif defined(DOTS)
    vec2 offset = gl_PointCoord * 2.0 - 1.0;
#endif
    float falloff = max(1.0 - dot(offset, offset), 0.0);
#ifdef GLOW
    colour = vec4(light * falloff * falloff, 0.0);
#else
    if (falloff <= 0.0) discard;
    colour = vec4(light, 1.0);
#endif
}
