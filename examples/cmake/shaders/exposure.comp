#version 450
#include "color.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D frame;
layout(binding = 1) buffer Histogram { uint bins[64]; };

void main() {
    float stops = log2(luminance(texelFetch(frame, ivec2(gl_GlobalInvocationID.xy), 0).rgb) + 1e-6);
    atomicAdd(bins[clamp(int(stops * 2.0) + 32, 0, 63)], 1u);
}
