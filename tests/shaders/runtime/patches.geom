#version 450
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) flat out vec4 shade;

// Moves each triangle to the right half, and colours it by the quarter of the patch that it is in.
void main() {
    vec2 centre = (gl_in[0].gl_Position.xy + gl_in[1].gl_Position.xy + gl_in[2].gl_Position.xy) / 3.0;
    for (int i = 0; i < 3; i++) {
        gl_Position = gl_in[i].gl_Position + vec4(1.0, 0.0, 0.0, 0.0);
        shade = vec4(step(vec2(-0.5, 0.0), centre), 1.0, 1.0);
        EmitVertex();
    }
}
