#version 450
layout(invocations = 2, lines_adjacency) in;
layout(points, max_vertices = 8, stream = 1) out;
in gl_PerVertex { vec4 gl_Position; float gl_PointSize; } gl_in[];
layout(location = 0) out float second;
layout(location = 1, stream = 0) out float first;

void main() {
    second = first = gl_in[3].gl_PointSize;
    gl_Layer = gl_ViewportIndex = gl_PrimitiveID = gl_PrimitiveIDIn + gl_InvocationID;
    EmitStreamVertex(1);
    EndStreamPrimitive(1);
}
