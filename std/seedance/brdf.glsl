// How surfaces reflect light.
//
// `n` is the normal, `v` points to the viewer and `l` to the light; all have length 1. A BRDF leaves out the cosine:
// multiply it by the light's irradiance and by `max(dot(n, l), 0.0)`, as `sd_shade` does. `roughness` is perceptual,
// from 0 to 1: GGX's alpha is its square. `f0` is the reflectance seen head on.

#ifndef SD_BRDF_GLSL
#define SD_BRDF_GLSL

#include <seedance/math.glsl>

/// Less roughness counts as this much, because a point light's highlight on a perfect mirror is infinitely bright.
const float SD_MIN_ROUGHNESS = 0.045;

/// The `f0` of plastic, glass and varnish: an index of refraction of 1.5.
const float SD_DIELECTRIC_F0 = 0.04;

/// A surface in the metallic-roughness model. Every member is from 0 to 1, and `albedo` is linear.
struct SdMaterial {
    vec3 albedo;
    float metallic;
    float roughness;
};

/// The BRDF of a matte surface.
vec3 sd_lambert(vec3 albedo) {
    return albedo * (1.0 / SD_PI);
}

/// Schlick's approximation of Fresnel reflectance at an angle of the given cosine.
vec3 sd_schlick(vec3 f0, float cosine) {
    float grazing = clamp(1.0 - cosine, 0.0, 1.0);
    float squared = grazing * grazing;
    return f0 + (1.0 - f0) * (squared * squared * grazing);
}

/// The width of the GGX lobe for a perceptual roughness.
float sd_ggx_alpha(float roughness) {
    float limited = max(roughness, SD_MIN_ROUGHNESS);
    return limited * limited;
}

/// The GGX (Trowbridge-Reitz) density of microfacets whose normal is at the cosine `n_dot_h` from the surface's.
float sd_ggx_distribution(float n_dot_h, float roughness) {
    float alpha = sd_ggx_alpha(roughness);
    float cosine = clamp(n_dot_h, 0.0, 1.0);
    // In this order, a tiny alpha is not lost against 1.
    float ratio = alpha / ((1.0 - cosine) * (1.0 + cosine) + (cosine * alpha) * (cosine * alpha));
    return ratio * ratio * (1.0 / SD_PI);
}

/// Smith's height-correlated masking and shadowing for GGX, divided by `4 * n_dot_v * n_dot_l`.
float sd_smith_visibility(float n_dot_v, float n_dot_l, float roughness) {
    float alpha = sd_ggx_alpha(roughness);
    float squared = alpha * alpha, rest = 1.0 - squared;
    float v = max(n_dot_v, 1e-4), l = max(n_dot_l, 1e-4);
    return 0.5 / (l * sqrt(v * v * rest + squared) + v * sqrt(l * l * rest + squared));
}

/// The specular microfacet BRDF: the GGX distribution, Smith's visibility and Schlick's reflectance.
vec3 sd_ggx(vec3 f0, float roughness, vec3 n, vec3 v, vec3 l) {
    vec3 h = sd_safe_normalize(v + l);
    float lobe = sd_ggx_distribution(dot(n, h), roughness) * sd_smith_visibility(dot(n, v), dot(n, l), roughness);
    return lobe * sd_schlick(f0, dot(v, h));
}

/// The Blinn-Phong BRDF, scaled so that it reflects exactly `specular` of the light that comes head on. `shininess`
/// is the exponent, above 0.
vec3 sd_blinn_phong(vec3 specular, float shininess, vec3 n, vec3 v, vec3 l) {
    float scale = (shininess + 2.0) * (shininess + 4.0) / (8.0 * SD_PI * (exp2(-0.5 * shininess) + shininess));
    return specular * (scale * pow(max(dot(n, sd_safe_normalize(v + l)), 0.0), shininess));
}

/// The `f0` of a material: a metal's albedo, or `SD_DIELECTRIC_F0`.
vec3 sd_material_f0(SdMaterial material) {
    return mix(vec3(SD_DIELECTRIC_F0), material.albedo, material.metallic);
}

/// The BRDF of a material: GGX, over a Lambert base that gets the light which passes the surface both ways.
vec3 sd_material_brdf(SdMaterial material, vec3 n, vec3 v, vec3 l) {
    vec3 f0 = sd_material_f0(material);
    vec3 passed = (1.0 - sd_schlick(f0, dot(n, l))) * (1.0 - sd_schlick(f0, dot(n, v)));
    vec3 diffuse = sd_lambert(material.albedo) * (1.0 - material.metallic);
    return sd_ggx(f0, material.roughness, n, v, l) + passed * diffuse;
}

/// The BRDF of a surface whose own is `base`, under varnish. An `amount` of 0 gives `base`, and 1 a full coat.
vec3 sd_clear_coat(vec3 base, float amount, float roughness, vec3 n, vec3 v, vec3 l) {
    vec3 f0 = vec3(SD_DIELECTRIC_F0);
    vec3 passed = (1.0 - amount * sd_schlick(f0, dot(n, l))) * (1.0 - amount * sd_schlick(f0, dot(n, v)));
    return base * passed + amount * sd_ggx(f0, roughness, n, v, l);
}

/// What toon shading uses in place of the cosine: `n_dot_l` in flat steps, from 0 up to 1 in `bands` rises. Each rise
/// takes the fraction `softness`, above 0 and at most 1, of its band.
float sd_toon(float n_dot_l, float bands, float softness) {
    float level = clamp(n_dot_l, 0.0, 1.0) * bands;
    float band = floor(level);
    return (band + smoothstep(0.0, softness, level - band)) / bands;
}

#endif
