#version 460
// Stands for an engine's geometry pass: fills the G-buffer by casting a ray at every prop.

#include <shapes.glsl>

layout(local_size_x = 8, local_size_y = 8) in;

struct Prop {
    vec4 rotation;
    vec3 position;
    float radius; // Of a capsule, whose half axis is `extent`; 0 for a box, whose half size it is.
    vec3 extent;
    uint material;
};

layout(binding = 0) readonly buffer View {
    mat4 clip_to_world;
    mat4 world_to_clip;
    vec3 eye;
    uint count;
    Prop props[];
};

layout(binding = 1, r32f) writeonly uniform image2D depths;
layout(binding = 2, rgba16f) writeonly uniform image2D normals;
layout(binding = 3, rgba8) writeonly uniform image2D albedos;
layout(binding = 4, r32ui) writeonly uniform uimage2D material_indices;

const uint FLOOR = 0u, BACKGROUND = ~0u;

float paving(vec2 place) {
    ivec2 slab = ivec2(floor(place));
    return ((slab.x ^ slab.y) & 1) == 0 ? 1.0 : 0.8;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(depths);
    if (any(greaterThanEqual(pixel, size))) {
        return;
    }
    vec4 target = clip_to_world * vec4((vec2(pixel) + 0.5) / vec2(size) * 2.0 - 1.0, 0.99, 1.0);
    vec3 direction = normalize(target.xyz / target.w - eye), normal = -direction;
    float nearest = FAR;
    uint material = BACKGROUND;
    for (uint index = 0u; index < count; index++) {
        Prop prop = props[index];
        if (length(cross(prop.position - eye, direction)) > length(prop.extent) + prop.radius) {
            continue;
        }
        vec3 start = unrotate(prop.rotation, eye - prop.position), ray = unrotate(prop.rotation, direction);
        bool is_round = prop.radius > 0.0;
        float span =
            is_round ? enter_capsule(start, ray, prop.extent, prop.radius) : enter_box(start, ray, prop.extent);
        if (span < nearest) {
            vec3 point = start + span * ray;
            normal = is_round ? normalize(from_axis(point, prop.extent)) : box_normal(point, prop.extent);
            normal = rotate(prop.rotation, normal);
            nearest = span;
            material = prop.material;
        }
    }
    vec3 position = eye + nearest * direction;
    vec4 clip = world_to_clip * vec4(position, 1.0);
    imageStore(depths, pixel, vec4(clip.z / clip.w));
    imageStore(normals, pixel, vec4(normal, 0.0));
    imageStore(albedos, pixel, vec4(material == FLOOR ? paving(position.xz) : 1.0));
    imageStore(material_indices, pixel, uvec4(material));
}
