// Point, spot and directional lights.

#ifndef SD_LIGHT_GLSL
#define SD_LIGHT_GLSL

#include <seedance/brdf.glsl>

/// The `kind` of a light that shines all around its position.
const uint SD_POINT_LIGHT = 0u;

/// The `kind` of a light that shines in a cone from its position.
const uint SD_SPOT_LIGHT = 1u;

/// The `kind` of a light that is so far away that only its direction counts.
const uint SD_DIRECTIONAL_LIGHT = 2u;

/// A light of any kind. In std140 and std430 the members are at bytes 0, 12, 16, 28, 32, 44, 48 and 52 of 64.
struct SdLight {
    vec3 position;
    float range;     // Where the light has faded to nothing, or 0 for nowhere.
    vec3 direction;  // The way that the light travels, at length 1.
    uint kind;
    vec3 color;      // Linear.
    float intensity; // Scales the color, which is then the irradiance at distance 1.
    float cos_inner; // A spot light is at its full strength within this angle of its direction,
    float cos_outer; // and dark outside this one.
};

/// A point light.
SdLight sd_point_light(vec3 position, vec3 color, float intensity, float range) {
    return SdLight(position, range, vec3(0.0, 0.0, -1.0), SD_POINT_LIGHT, color, intensity, -1.0, -1.0);
}

/// A spot light. The angles are in radians from `direction`, which may have any length.
SdLight sd_spot_light(vec3 position, vec3 direction, vec3 color, float intensity, float range, float inner_angle,
                      float outer_angle) {
    vec3 axis = sd_safe_normalize(direction);
    return SdLight(position, range, axis, SD_SPOT_LIGHT, color, intensity, cos(inner_angle), cos(outer_angle));
}

/// A directional light that travels along `direction`, which may have any length.
SdLight sd_directional_light(vec3 direction, vec3 color, float intensity) {
    return SdLight(vec3(0.0), 0.0, sd_safe_normalize(direction), SD_DIRECTIONAL_LIGHT, color, intensity, -1.0, -1.0);
}

/// The inverse-square law, times a window that closes smoothly at `range` unless that is 0. A distance under 0.01
/// counts as 0.01.
float sd_distance_falloff(float distance_squared, float range) {
    float reach = range > 0.0 ? distance_squared / (range * range) : 0.0;
    float window = max(1.0 - reach * reach, 0.0);
    return window * window / max(distance_squared, 1e-4);
}

/// A spot light's strength at the given cosine from its axis: the square of a ramp from the outer cone to the inner.
float sd_cone_falloff(float cosine, float cos_inner, float cos_outer) {
    float ramp = clamp((cosine - cos_outer) / max(cos_inner - cos_outer, 1e-4), 0.0, 1.0);
    return ramp * ramp;
}

/// The unit vector from `position` to the light.
vec3 sd_to_light(SdLight light, vec3 position) {
    return light.kind == SD_DIRECTIONAL_LIGHT ? -light.direction : sd_safe_normalize(light.position - position);
}

/// The irradiance on a surface at `position` that faces the light.
vec3 sd_irradiance(SdLight light, vec3 position) {
    float strength = light.intensity;
    vec3 ray = position - light.position;
    if (light.kind != SD_DIRECTIONAL_LIGHT) {
        strength *= sd_distance_falloff(dot(ray, ray), light.range);
    }
    if (light.kind == SD_SPOT_LIGHT) {
        strength *= sd_cone_falloff(dot(sd_safe_normalize(ray), light.direction), light.cos_inner, light.cos_outer);
    }
    return light.color * strength;
}

/// The radiance that one light sends along `v` by way of a surface at `position` with the normal `n`.
vec3 sd_shade(SdLight light, SdMaterial material, vec3 position, vec3 n, vec3 v) {
    vec3 l = sd_to_light(light, position);
    return sd_material_brdf(material, n, v, l) * sd_irradiance(light, position) * max(dot(n, l), 0.0);
}

#endif
