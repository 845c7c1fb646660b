#version 450
layout(location = 0) in vec2 uv;
layout(location = 0, component = 2) in float beside;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tint;
layout(location = 3) flat in ivec2 index;
layout(location = 4) in vec2 taps[2];
layout(location = 6) flat in vec2 corner;
layout(input_attachment_index = 0, binding = 0) uniform subpassInput earlier;
layout(location = 0) out vec3 color;

void main() {
    color.rg = vec2(uv.x * tint.g + corner.x, taps[1].y * normal.z + index.y);
    color.b = subpassLoad(earlier).b * 0.5 + beside * 0.25;
    color *= gl_FrontFacing ? gl_FragCoord.w - gl_FragCoord.z : 0.0;
}
