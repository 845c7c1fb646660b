// What the G-buffer shows at a pixel, and how that reflects one light.

#ifndef SURFACE_GLSL
#define SURFACE_GLSL

#include <seedance/extrapolate.glsl>
#include "resources.glsl"

const float TOON_SOFTNESS = 0.15;

// The part of a highlight's or a cone edge's width over which a gradient is trusted.
const float SMALL_MOVE = 0.125;

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 view;
    uint index;
    SdMaterial material;
    float bands;
};

// Otherwise it shows the background.
bool shows_surface(uvec2 pixel) {
    return texelFetch(material_indices, ivec2(pixel), 0).x < frame.material_count;
}

vec3 position_at(uvec2 pixel) {
    vec2 clip = (vec2(pixel) + 0.5) / vec2(frame.size) * 2.0 - 1.0;
    vec4 position = frame.clip_to_world * vec4(clip, texelFetch(depths, ivec2(pixel), 0).x, 1.0);
    return position.xyz / position.w;
}

Surface surface_at(uvec2 pixel) {
    vec3 position = position_at(pixel), normal = sd_safe_normalize(texelFetch(normals, ivec2(pixel), 0).xyz);
    uint index = texelFetch(material_indices, ivec2(pixel), 0).x;
    Material given = materials[index];
    vec3 albedo = given.albedo * texelFetch(albedos, ivec2(pixel), 0).rgb;
    SdMaterial material = SdMaterial(albedo, given.metallic, given.roughness);
    return Surface(position, normal, sd_safe_normalize(frame.eye - position), index, material, given.bands);
}

// Where rays leave a surface.
vec3 above(vec3 position, vec3 normal) {
    return position + frame.bias * normal;
}

// The radiance toward the eye, without shadows.
vec3 reflected(SdLight light, Surface surface) {
    if (surface.bands > 0.0) {
        float level = sd_toon(dot(surface.normal, sd_to_light(light, surface.position)), surface.bands, TOON_SOFTNESS);
        return sd_lambert(surface.material.albedo) * sd_irradiance(light, surface.position) * level;
    }
    return sd_shade(light, surface.material, surface.position, surface.normal, surface.view);
}

// Whether the radiance is nearly linear on the way from one state of a light to the other. It is not across a toon
// band, the terminator, or much of a highlight or of the edge of a cone.
bool is_small_move(SdLight light, SdLight other, Surface surface) {
    bool is_alike = light.kind == other.kind && light.range == other.range
        && light.cos_inner == other.cos_inner && light.cos_outer == other.cos_outer;
    float angle = distance(light.direction, other.direction)
        + distance(light.position, other.position) / max(distance(light.position, surface.position), 1e-9);
    float width = min(sd_ggx_alpha(surface.material.roughness), 0.25);
    mask_if(light.kind == SD_SPOT_LIGHT, min(width, light.cos_inner - light.cos_outer), width);
    float to_terminator = abs(dot(surface.normal, sd_to_light(light, surface.position)));
    return is_alike && surface.bands == 0.0 && angle < SMALL_MOVE * min(width, to_terminator);
}

// `reflected` for two states of a light. After a small move the second follows from the gradient at the first.
void reflect_both(SdLight light, SdLight other, Surface surface, out vec3 radiance, out vec3 other_radiance) {
    if (is_small_move(light, other, surface)) {
        SdLight white = light;
        white.color = vec3(1.0);
        white.intensity = 1.0;
        SdLightGradient shaded =
            sd_shade_with_gradient(white, surface.material, surface.position, surface.normal, surface.view);
        vec3 moved = sd_extrapolate_light(shaded, other.position - light.position, other.direction - light.direction);
        radiance = shaded.radiance * light.color * light.intensity;
        other_radiance = moved * other.color * other.intensity;
    } else {
        radiance = reflected(light, surface);
        other_radiance = reflected(other, surface);
    }
}

#endif
