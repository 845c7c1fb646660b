#version 450
layout(binding = 0) uniform Frame { mat2 turn; float weights[2]; } frame;

layout(location = 0) out Surface { vec2 uv; flat int number; mat2 basis; } surface;
layout(location = 4, component = 0) out float near;
layout(location = 4, component = 2) out vec2 far;

void main() {
    vec2 corner = vec2[](vec2(-1, -1), vec2(2.1, -0.9), vec2(-0.8, 1.9))[gl_VertexIndex];
    float w = 1.0 + frame.weights[0] * gl_VertexIndex;
    gl_Position = vec4(frame.turn * corner, 0.5, 1) * w;
    surface.uv = 0.3 * corner + 0.3;
    surface.number = 3 + gl_VertexIndex;
    surface.basis = inverse(frame.turn) * w;
    near = w;
    far = corner.yx;
}
