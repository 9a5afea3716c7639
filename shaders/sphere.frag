#version 450 core

layout(location = 1) uniform mat4 projection;
layout(location = 2) uniform float radius;
layout(location = 3) uniform float gloss;

flat in vec3 centre;
in vec3 on_quad;
flat in vec3 paint;

out vec4 colour;
// The sphere is never nearer than its quad. Saying so keeps the early depth test.
layout(depth_greater) out float gl_FragDepth;

void main() {
    vec3 ray = normalize(on_quad);
    vec3 closest = (ray * dot(centre, ray) - centre) / radius;
    float facing_squared = 1.0 - dot(closest, closest);
    if (facing_squared < 0.0) discard;
    float facing = sqrt(facing_squared);
    vec3 normal = closest - ray * facing;

    float z = centre.z + normal.z * radius;
    gl_FragDepth = 0.5 - 0.5 * (projection[2][2] + projection[3][2] / z);

    const vec3 to_lamp = normalize(vec3(-0.45, 0.7, 0.55));
    float lamp = max(dot(normal, to_lamp), 0.0);
    float sky = 0.6 + 0.4 * normal.y;
    float glint = max(dot(normal, normalize(to_lamp - ray)), 0.0);
    for (int i = 0; i < 6; ++i) glint *= glint;
    float rim = (1.0 - facing) * (1.0 - facing);
    vec3 light = paint * (0.72 * lamp + sky * vec3(0.24, 0.28, 0.36)) + gloss * (0.45 * glint + 0.1 * rim * sky);
    colour = vec4(sqrt(light), 1.0);
}
