#version 450
layout(local_size_x = 4, local_size_y = 4) in;
layout(binding = 0) uniform sampler2D radiance;
layout(binding = 1) writeonly buffer Pixels { vec4 pixels[]; };

void main() {
    pixels[gl_LocalInvocationIndex] = texelFetch(radiance, ivec2(gl_LocalInvocationID), 0);
}
