#version 460
// Shades every pixel, straight into the kept frame.

#include "shade.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (is_in_picture(pixel)) {
        imageStore(kept, ivec2(pixel), vec4(shade(pixel), 1.0));
        imageStore(drifts, ivec2(pixel), vec4(0.0));
    }
}
