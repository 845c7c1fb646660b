#version 450 //~ E0511
layout(location = 0) in vec3 two[2]; //~ E0501
layout(location = 1) in vec3 single; //~ E0510
layout(triangles) in;
layout(lines) in; //~ E0503
layout(max_vertices = 3) out;
layout(location = 0, xfb_offset = 0) out vec2 a;
layout(location = 1, xfb_offset = 4) out float b; //~ E0505
out gl_PerVertex { vec4 gl_Position; };

void main() {
    gl_PointSize = 1.0; //~ E0301
    gl_Position = gl_in[3].gl_Position; //~ E0407
}
