#version 450
// One metallic-roughness material with every feature, and no `#if`. A flag in the middle column takes a feature out of
// the module, with its lookups and bindings. The uniform on the right gives the same picture at run time.
//
//   normal map       --set NORMAL_MAP=0,0,1               material.normal_strength = 0
//   emission         --set EMISSION=0                     material.emission = 0
//   occlusion        --set OCCLUSION=1                    material.occlusion_strength = 0
//   shadows          --set SHADOW=1                       frame.shadow_strength = 0
//   clear coat       --set material.clear_coat=0          the same
//   fog              --set frame.fog_density=0            the same
//   image lighting   --set frame.environment_strength=0   the same
//   light count      --set frame.light_count=0, 1, 2 …    the same

#extension GL_SEEDANCE_lighting : require
#include <seedance/environment.glsl>
#include <seedance/fog.glsl>
#include <seedance/light.glsl>
#include <seedance/normal_map.glsl>
#include <seedance/shadow.glsl>
#include <seedance/tonemap.glsl>

layout(set = 0, binding = 1) uniform Frame {
    vec3 eye;
    float exposure;
    vec3 sun_direction;
    float sun_intensity;
    vec3 sun_color;
    uint light_count;
    vec3 fog_color;
    float fog_density;
    float fog_falloff;
    float shadow_strength;
    float shadow_bias;
    float environment_strength;
} frame;

layout(set = 0, binding = 2) readonly buffer Lights { SdLight lights[]; };
layout(set = 0, binding = 3) uniform Shadows { SdCascades cascades; };
layout(set = 0, binding = 4) uniform sampler2DArrayShadow shadow_map;
layout(set = 0, binding = 5) uniform samplerCube diffuse_environment;
layout(set = 0, binding = 6) uniform samplerCube specular_environment;
layout(set = 0, binding = 7) uniform sampler2D split_sum_table;

layout(set = 1, binding = 0) uniform Material {
    vec4 base_color;
    vec3 emission;
    float metallic;
    float roughness;
    float normal_strength;
    float occlusion_strength;
    float clear_coat;
    float clear_coat_roughness;
} material;

layout(set = 1, binding = 1) uniform sampler2D base_color_map;
layout(set = 1, binding = 2) uniform sampler2D metallic_roughness_map; // Roughness in green, metallic in blue.
layout(set = 1, binding = 3) uniform sampler2D normal_map;
layout(set = 1, binding = 4) uniform sampler2D emission_map;
layout(set = 1, binding = 5) uniform sampler2D occlusion_map;
layout(set = 1, binding = 6) uniform sampler2D clear_coat_map;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 position;
layout(location = 2) in vec3 normal;
layout(location = 3) in vec4 tangent;
layout(location = 4) in float view_depth;

layout(location = 0) out vec4 color; // Linear, for a target with an sRGB format.

struct Surface {
    SdMaterial material;
    vec3 n;
    vec3 v;
    float coat;
};

[[semantic(SHADOW)]] float sun_shadow() {
    return mix(1.0, sd_cascaded_shadow(shadow_map, cascades, position, view_depth, frame.shadow_bias),
               frame.shadow_strength);
}

vec3 direct_light(SdLight light, Surface surface) {
    vec3 l = sd_to_light(light, position);
    vec3 brdf = sd_material_brdf(surface.material, surface.n, surface.v, l);
    if (material.clear_coat > 0.0) {
        // The coat is smooth over the normal map's bumps.
        vec3 smooth_n = sd_safe_normalize(normal);
        brdf = sd_clear_coat(brdf, surface.coat, material.clear_coat_roughness, smooth_n, surface.v, l);
    }
    [[semantic(LIGHT)]] vec3 irradiance = sd_irradiance(light, position);
    return brdf * irradiance * max(dot(surface.n, l), 0.0);
}

vec3 image_light(Surface surface) {
    vec2 split_sum = textureLod(split_sum_table, vec2(dot(surface.n, surface.v), surface.material.roughness), 0.0).rg;
    float last_level = float(textureQueryLevels(specular_environment) - 1);
    return sd_image_light(diffuse_environment, specular_environment, last_level, split_sum, surface.material,
                          surface.n, surface.v);
}

void main() {
    vec4 base_color = texture(base_color_map, uv) * material.base_color;
    vec2 finish = texture(metallic_roughness_map, uv).gb;
    [[semantic(ALBEDO)]] vec3 albedo = base_color.rgb;
    [[semantic(ROUGHNESS)]] float roughness = finish.x * material.roughness;
    [[semantic(METALLIC)]] float metallic = finish.y * material.metallic;
    [[semantic(NORMAL_MAP)]] vec3 bump = sd_unpack_normal(texture(normal_map, uv).rg, material.normal_strength);
    [[semantic(OCCLUSION)]] float occlusion = mix(1.0, texture(occlusion_map, uv).r, material.occlusion_strength);
    [[semantic(EMISSION)]] vec3 emission = texture(emission_map, uv).rgb * material.emission;

    Surface surface = Surface(SdMaterial(albedo, metallic, roughness), sd_tangent_frame(normal, tangent) * bump,
                              sd_safe_normalize(frame.eye - position), 0.0);
    if (material.clear_coat > 0.0) {
        surface.coat = texture(clear_coat_map, uv).r * material.clear_coat;
    }

    // The sun has the only shadow. Occlusion darkens the rest, which has none.
    vec3 unshadowed = vec3(0.0);
    for (uint index = 0u; index < frame.light_count; index++) {
        unshadowed += direct_light(lights[index], surface);
    }
    if (frame.environment_strength > 0.0) {
        unshadowed += image_light(surface) * frame.environment_strength;
    }
    SdLight sun = sd_directional_light(frame.sun_direction, frame.sun_color, frame.sun_intensity);
    vec3 sunlight = direct_light(sun, surface) * sun_shadow();
    [[semantic(RADIANCE)]] vec3 radiance = sunlight + unshadowed * occlusion + emission;

    vec3 seen = radiance;
    if (frame.fog_density > 0.0) {
        seen = mix(frame.fog_color, seen, sd_height_fog(frame.fog_density, frame.fog_falloff, frame.eye, position));
    }
    color = vec4(sd_tonemap_aces(seen * frame.exposure), base_color.a);
}
