// Signed distances to shapes, and their normals. This file turns on GL_SEEDANCE_lighting.
//
// `p` is relative to the shape's centre, and a distance is negative inside. The normal of a whole scene is
// `normalize(gradient(scene(p), p))`.

#ifndef SD_SDF_GLSL
#define SD_SDF_GLSL

#extension GL_SEEDANCE_lighting : require
#include <seedance/math.glsl>

/// The distance to a sphere.
float sd_sphere_distance(vec3 p, float radius) {
    return length(p) - radius;
}

/// The distance to a box that reaches `half_size` each way, with its edges rounded to `radius`, which may be 0.
float sd_box_distance(vec3 p, vec3 half_size, float radius) {
    vec3 beyond = abs(p) - half_size + radius;
    float farthest = max(beyond.x, max(beyond.y, beyond.z));
    // A choice and not a sum, so that a point exactly on a face has a normal.
    return (farthest > 0.0 ? length(max(beyond, 0.0)) : farthest) - radius;
}

/// The distance to a ring around the y axis, whose tube has the radius `thickness`.
float sd_torus_distance(vec3 p, float radius, float thickness) {
    return length(vec2(length(p.xz) - radius, p.y)) - thickness;
}

/// The distance to all that is within `radius` of the line from `start` to `end`.
float sd_capsule_distance(vec3 p, vec3 start, vec3 end, float radius) {
    vec3 axis = end - start;
    float along = clamp(dot(p - start, axis) / max(dot(axis, axis), 1e-12), 0.0, 1.0);
    return distance(p, start + axis * along) - radius;
}

/// The distance to a cylinder around the y axis, which reaches `half_height` each way.
float sd_cylinder_distance(vec3 p, float radius, float half_height) {
    vec2 beyond = vec2(length(p.xz) - radius, abs(p.y) - half_height);
    float farthest = max(beyond.x, beyond.y);
    return farthest > 0.0 ? length(max(beyond, 0.0)) : farthest;
}

/// Two shapes as one, blended where their distances are within `width` of each other. `width` is above 0.
float sd_smooth_union(float a, float b, float width) {
    float share = clamp(0.5 + 0.5 * (b - a) / width, 0.0, 1.0);
    return mix(b, a, share) - width * share * (1.0 - share);
}

/// What two shapes have in common, with its edges blended likewise. Negate `b` to cut it out of `a`.
float sd_smooth_intersection(float a, float b, float width) {
    return -sd_smooth_union(-a, -b, width);
}

/// The outward normal of the nearest point of a sphere.
vec3 sd_sphere_normal(vec3 p, float radius) {
    return sd_safe_normalize(gradient(sd_sphere_distance(p, radius), p));
}

/// The outward normal of the nearest point of a box.
vec3 sd_box_normal(vec3 p, vec3 half_size, float radius) {
    return sd_safe_normalize(gradient(sd_box_distance(p, half_size, radius), p));
}

/// The outward normal of the nearest point of a torus.
vec3 sd_torus_normal(vec3 p, float radius, float thickness) {
    return sd_safe_normalize(gradient(sd_torus_distance(p, radius, thickness), p));
}

/// The outward normal of the nearest point of a capsule.
vec3 sd_capsule_normal(vec3 p, vec3 start, vec3 end, float radius) {
    return sd_safe_normalize(gradient(sd_capsule_distance(p, start, end, radius), p));
}

/// The outward normal of the nearest point of a cylinder.
vec3 sd_cylinder_normal(vec3 p, float radius, float half_height) {
    return sd_safe_normalize(gradient(sd_cylinder_distance(p, radius, half_height), p));
}

#endif
