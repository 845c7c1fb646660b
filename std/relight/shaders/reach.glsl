// What is near enough to what to matter. Each test looks at the last frame and at this one.

#ifndef REACH_GLSL
#define REACH_GLSL

#include <seedance/sdf.glsl>
#include "lights.glsl"

// How far from its surface a pixel's paths and shadow rays may start or end.
float path_reach() {
    return frame.bounce_distance + 2.0 * frame.bias;
}

vec4 sphere_around_paths(Box box) {
    return vec4(0.5 * (box.low + box.high), 0.5 * distance(box.low, box.high) + path_reach());
}

bool shows_surfaces(Box box) {
    return box.low.x <= box.high.x;
}

bool overlaps(vec4 sphere, Box box) {
    vec3 gap = max(max(box.low - sphere.xyz, sphere.xyz - box.high), 0.0);
    return sphere.w > 0.0 && length(gap) < sphere.w + path_reach();
}

bool light_is_near(uint light, Box box) {
    return overlaps(lights[NOW + light].bounds, box) || overlaps(lights[BEFORE + light].bounds, box);
}

bool occupies(uint slot, vec4 sphere) {
    vec4 bounds = occluders[slot].bounds;
    vec3 point = sphere.xyz - bounds.xyz;
    if (bounds.w == 0.0 || length(point) >= bounds.w + sphere.w) {
        return false;
    }
    Occluder occluder = occluders[slot];
    if (occluder.radius > 0.0) {
        return length(from_axis(point, occluder.extent)) - occluder.radius < sphere.w;
    }
    return sd_box_distance(unrotate(occluder.rotation, point), occluder.extent, 0.0) < sphere.w;
}

bool occluder_is_near(uint occluder, Box box) {
    vec4 sphere = sphere_around_paths(box);
    return occupies(NOW + occluder, sphere)
        || contains(CHANGED_OCCLUDERS, occluder) && occupies(BEFORE + occluder, sphere);
}

#endif
