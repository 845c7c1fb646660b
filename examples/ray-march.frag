#version 450
// Ray-marched shapes. Their normals are the exact gradient of the scene: one line, and no epsilon to tune.
//
//   seedc run examples/ray-march.frag --size 640x360 --uniform time=1

#extension GL_SEEDANCE_lighting : require
#include <seedance/color.glsl>
#include <seedance/fog.glsl>
#include <seedance/light.glsl>
#include <seedance/sdf.glsl>
#include <seedance/tonemap.glsl>

layout(push_constant) uniform Frame { vec2 resolution; float time; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

const vec3 SKY = vec3(0.35, 0.5, 0.8);

float shapes(vec3 p) {
    float ring = sd_torus_distance(p - vec3(0.0, 0.3, 0.0), 0.95, 0.28);
    float ball = sd_sphere_distance(p - vec3(0.0, 0.85 + 0.2 * sin(time), 0.0), 0.6);
    float block = sd_box_distance(p - vec3(-2.2, 0.55, 0.0), vec3(0.55), 0.1);
    float hollow = sd_sphere_distance(p - vec3(-2.2, 0.55, 0.0), 0.68);
    float post = sd_cylinder_distance(p - vec3(2.1, 0.6, 0.0), 0.4, 0.55) - 0.05 + 0.015 * sin(30.0 * p.y);
    return min(sd_smooth_union(ring, ball, 0.5), min(sd_smooth_intersection(block, -hollow, 0.05), post));
}

float scene(vec3 p) {
    return min(shapes(p), p.y);
}

float march(vec3 origin, vec3 direction) {
    float travelled = 0.0;
    for (int i = 0; i < 128 && travelled < 100.0; i++) {
        float room = scene(origin + direction * travelled);
        if (room < 1e-4 * travelled) break;
        travelled += 0.9 * room;
    }
    return travelled;
}

// A ray that passes close to a shape is partly in its shadow.
float soft_shadow(vec3 origin, vec3 direction) {
    float lit = 1.0;
    for (float travelled = 0.02; travelled < 4.0 && lit > 0.0;) {
        float room = shapes(origin + direction * travelled);
        lit = min(lit, 12.0 * room / travelled);
        travelled += clamp(room, 0.02, 0.1);
    }
    return smoothstep(0.0, 1.0, lit);
}

void main() {
    vec2 screen = (uv - 0.5) * vec2(resolution.x / resolution.y, -1.0);
    vec3 eye = vec3(1.2, 2.6, 5.5), forward = normalize(vec3(-0.15, 0.5, 0.0) - eye);
    vec3 right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
    vec3 ray = normalize(mat3(right, cross(right, forward), forward) * vec3(screen, 1.7));

    float travelled = march(eye, ray);
    vec3 p = eye + ray * travelled;
    vec3 n = normalize(gradient(scene(p), p));

    SdMaterial material = SdMaterial(vec3(0.3), 0.0, 0.8);
    mask_if(shapes(p) < p.y, SdMaterial(vec3(0.7, 0.14, 0.04), 0.0, 0.3), material);
    SdLight sun = sd_directional_light(vec3(0.6, -0.8, -0.4), vec3(1.0, 0.9, 0.75), 3.0);
    vec3 radiance = sd_shade(sun, material, p, n, -ray) * soft_shadow(p + 0.01 * n, sd_to_light(sun, p));
    radiance += material.albedo * SKY * (0.3 + 0.2 * n.y);
    radiance = mix(SKY, radiance, sd_fog(0.05, max(travelled - 7.0, 0.0)));
    color = vec4(sd_linear_to_srgb(sd_tonemap_aces(0.8 * radiance)), 1.0);
}
