#version 460
// Shades the masked pixels.

#include "shade.glsl"

layout(local_size_x = PIXELS_PER_GROUP) in;

void main() {
    uvec2 pixel;
    if (take_pixel(pixel)) {
        imageStore(traced, ivec2(pixel), vec4(shade(pixel), 1.0));
    }
}
