#version 460
layout(xfb_buffer = 2, xfb_stride = 48) out;
out gl_PerVertex { layout(xfb_offset = 16) invariant vec4 gl_Position; float gl_ClipDistance[]; };
layout(location = 0) in dvec4 wide;
layout(location = 2) in mat3 frame;
layout(location = 0) out Parts { flat int id; layout(location = 4) noperspective vec2 at; vec3 after; } parts;
layout(row_major) uniform;
layout(set = 1, binding = 0) uniform Open { float weights[]; layout(align = 64) mat4 transform; } open[];
float grows[];
float grows[3];

void main() {
    precise gl_Position;
    gl_Position = open[1].transform * vec4(wide) + open[0].weights[5] + grows[gl_DrawID];
    gl_ClipDistance[2] = frame[gl_BaseVertex].x;
    parts.id = gl_InstanceIndex + gl_MaxDrawBuffers;
}
