#version 450
layout(location = 0) in vec2 corner;
// In a target whose sides are 1.
layout(location = 1) in vec4 rectangle;
layout(push_constant) uniform Push { float distance; };

void main() {
    gl_Position = vec4((rectangle.xy + corner * rectangle.zw) * 2.0 - 1.0, distance, 1.0);
}
