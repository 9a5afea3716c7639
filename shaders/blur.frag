#version 450 core

// Four filtered taps, which cover a square of 4x4 texels. It serves to quarter, halve or double an image.

layout(binding = 0) uniform sampler2D source;
layout(location = 0) uniform float gain;

in vec2 uv;
out vec4 blurred;

void main() {
    vec2 reach = 0.9 / vec2(textureSize(source, 0));
    vec4 sum = texture(source, uv + reach) + texture(source, uv - reach) +
               texture(source, uv + vec2(reach.x, -reach.y)) + texture(source, uv - vec2(reach.x, -reach.y));
    blurred = min(sum * (0.25 * gain), 30.0); // or one hot pixel would flood the picture
}
