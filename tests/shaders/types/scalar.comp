#version 450
#extension GL_EXT_scalar_block_layout : require
#include "expect.glsl"

struct Vertex { vec3 position; vec2 uv; };

// Word `n` of each holds `n`.
layout(binding = 1, scalar) readonly buffer Packed { float first; mat3 turn; Vertex vertices[]; };
layout(binding = 2, std430) uniform Dense { float words[4]; };

void main() {
    EXPECT(turn[1] == vec3(4, 5, 6));
    EXPECT(vertices[zero + 1] == Vertex(vec3(15, 16, 17), vec2(18, 19)));
    EXPECT(vertices.length() == 2 && words[zero + 3] == 3.0);
}
