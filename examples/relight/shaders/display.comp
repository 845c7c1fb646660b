#version 460
// Tone-maps a frame by the curve in which errors are measured.

#include <display.glsl>

layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Camera { float exposure; };

layout(binding = 0, rgba16f) readonly uniform image2D frame;
layout(binding = 1, rgba8) writeonly uniform image2D picture;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, imageSize(frame)))) {
        imageStore(picture, pixel, vec4(displayed(imageLoad(frame, pixel).rgb, exposure), 1.0));
    }
}
