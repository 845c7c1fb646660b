#version 450
layout(quads) in;

// Covers the left half.
void main() {
    gl_Position = vec4(gl_TessCoord.x - 1.0, gl_TessCoord.y * 2.0 - 1.0, 0.0, 1.0);
}
