#version 450
// The vertex stage of material.frag.

layout(set = 0, binding = 0) uniform Camera {
    mat4 world_to_view;
    mat4 view_to_clip;
} camera;

layout(push_constant) uniform Object {
    mat4 to_world; // Scales all axes alike, so it also serves for normals.
} object;

layout(location = 0) in vec3 mesh_position;
layout(location = 1) in vec3 mesh_normal;
layout(location = 2) in vec4 mesh_tangent;
layout(location = 3) in vec2 mesh_uv;

layout(location = 0) out vec2 uv;
layout(location = 1) out vec3 position;
layout(location = 2) out vec3 normal;
layout(location = 3) out vec4 tangent;
layout(location = 4) out float view_depth;

void main() {
    vec4 in_world = object.to_world * vec4(mesh_position, 1.0);
    vec4 in_view = camera.world_to_view * in_world;
    uv = mesh_uv;
    position = in_world.xyz;
    normal = mat3(object.to_world) * mesh_normal;
    tangent = vec4(mat3(object.to_world) * mesh_tangent.xyz, mesh_tangent.w);
    view_depth = -in_view.z;
    gl_Position = camera.view_to_clip * in_view;
}
