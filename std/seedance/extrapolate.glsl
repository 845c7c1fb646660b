// Shading once, and estimating the result for a light that has moved a little. This file turns on
// GL_SEEDANCE_lighting.

#ifndef SD_EXTRAPOLATE_GLSL
#define SD_EXTRAPOLATE_GLSL

#extension GL_SEEDANCE_lighting : require
#include <seedance/light.glsl>

/// Radiance, and how it changes with the light. Column `i` of a matrix is the derivative by component `i`.
struct SdLightGradient {
    vec3 radiance;
    mat3 by_position;
    mat3 by_direction;
};

/// What `sd_shade` gives, with its derivatives by the light's position and direction.
SdLightGradient sd_shade_with_gradient(SdLight light, SdMaterial material, vec3 position, vec3 n, vec3 v) {
    vec3 light_position = light.position;
    vec3 light_direction = light.direction;
    light.position = light_position;
    light.direction = light_direction;
    SdLightGradient shaded;
    shaded.radiance = sd_shade(light, material, position, n, v);
    grad_light(shaded.radiance, light_position, light_direction, shaded.by_position, shaded.by_direction);
    return shaded;
}

/// The radiance, to first order, after the light's position and direction have changed by these amounts. It is never
/// negative.
vec3 sd_extrapolate_light(SdLightGradient shaded, vec3 position_change, vec3 direction_change) {
    return max(shaded.radiance + shaded.by_position * position_change + shaded.by_direction * direction_change, 0.0);
}

#endif
