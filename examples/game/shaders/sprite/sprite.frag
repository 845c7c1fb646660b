#version 450
#include <scene.glsl>

layout(constant_id = 0) const float EXPOSURE = 1.0;

layout(push_constant) uniform Sprite {
    vec4 tint;
    mat2 mixer;
    uvec2 flags;
} sprite;

layout(location = 0) in vec3 normal;
layout(location = 0) out vec4 color;

void main() {
    vec3 light = scene.ambient;
    for (uint index = 0; index < scene.light_count; index++) {
        light += scene.lights[index].color * max(dot(normal, scene.lights[index].direction), 0.0);
    }
    color = vec4(light * EXPOSURE, 1.0);
#ifdef TINTED
    color *= sprite.tint;
    color.rg = sprite.mixer * color.rg + vec2(sprite.flags);
#endif
}
