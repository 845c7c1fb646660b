#version 450
// The library's BRDFs under two lights, smooth on the left and rough on the right. From the top: metal, plastic, rough
// metal under a clear coat, and toon shading with more and more bands. It is plain GLSL, with no extension.
//
//   seedc run examples/spheres.frag --size 640x360

#include <seedance/color.glsl>
#include <seedance/environment.glsl>
#include <seedance/light.glsl>
#include <seedance/tonemap.glsl>

layout(push_constant) uniform Frame { vec2 resolution; float time; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

const vec2 GRID = vec2(7.0, 4.0);
const vec3 PAINTS[] = vec3[](vec3(1.0, 0.7, 0.3), vec3(0.6, 0.04, 0.03), vec3(0.05, 0.2, 0.7), vec3(0.1, 0.5, 0.15));
const vec3 V = vec3(0.0, 0.0, 1.0);

vec3 lit_by(SdLight light, int row, SdMaterial material, float along, vec3 n) {
    vec3 l = sd_to_light(light, n), irradiance = sd_irradiance(light, n);
    if (row == 3) {
        return sd_lambert(material.albedo) * irradiance * sd_toon(dot(n, l), round(1.0 + 6.0 * along), 0.1);
    }
    vec3 brdf = sd_material_brdf(material, n, V, l);
    if (row == 2) {
        brdf = sd_clear_coat(brdf, 1.0, mix(0.15, 0.5, along), n, V, l);
    }
    return brdf * irradiance * max(dot(n, l), 0.0);
}

void main() {
    vec2 cell = resolution / GRID;
    float radius = 0.45 * min(cell.x, cell.y);
    vec2 p = (fract(uv * GRID) - 0.5) * cell / radius;
    vec3 n = normalize(vec3(p.x, -p.y, sqrt(max(1.0 - dot(p, p), 0.0))));

    int row = int(uv.y * GRID.y);
    float along = floor(uv.x * GRID.x) / (GRID.x - 1.0);
    SdMaterial material = SdMaterial(PAINTS[row], float(row % 2 == 0), row == 2 ? 0.6 : mix(0.2, 0.9, along));

    SdLight key = sd_point_light(vec3(-3.0 * cos(time), 3.0, 4.0), vec3(1.0, 0.95, 0.9), 60.0, 0.0);
    SdLight rim = sd_directional_light(vec3(-1.0, 0.4, 0.1), vec3(0.4, 0.6, 1.0), 1.0);
    vec3 radiance = lit_by(key, row, material, along, n) + lit_by(rim, row, material, along, n);

    // An even sky needs no prefiltering.
    vec2 split_sum = sd_approximate_split_sum(n.z, material.roughness);
    vec3 specular = sd_material_f0(material) * split_sum.x + split_sum.y;
    radiance += 0.08 * (specular + material.albedo * (1.0 - material.metallic));

    float coverage = clamp((1.0 - length(p)) * radius + 0.5, 0.0, 1.0);
    color = vec4(sd_linear_to_srgb(mix(vec3(0.015), sd_tonemap_aces(radiance), coverage)), 1.0);
}
