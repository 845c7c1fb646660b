#version 460
// Counts the pixels of two frames by how much they differ.

#include <display.glsl>

layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Camera { float exposure; };

layout(binding = 0, rgba16f) readonly uniform image2D first;
layout(binding = 1, rgba16f) readonly uniform image2D second;

layout(binding = 2) buffer Tally {
    uint largest; // The bits of a float, which sort as it does.
    uint bins[];  // Of equal width from 0 to 1. Pixels that do not differ are in none.
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(first)))) {
        return;
    }
    vec3 a = imageLoad(first, pixel).rgb, b = imageLoad(second, pixel).rgb;
    float error = any(isnan(a + b)) || any(isinf(a + b)) ? 1.0 : visible_difference(a, b, exposure);
    if (error > 0.0) {
        atomicAdd(bins[min(int(error * float(bins.length())), bins.length() - 1)], 1u);
        atomicMax(largest, floatBitsToUint(error));
    }
}
