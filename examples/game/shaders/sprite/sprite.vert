#version 450
#include <scene.glsl>

layout(location = 0) in vec2 corner;
layout(location = 0) out vec3 normal;

void main() {
    normal = scene.toWorld * vec3(0.0, 0.0, 1.0);
    gl_Position = scene.toClip * vec4(corner, 0.0, 1.0);
}
