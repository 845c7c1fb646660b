// Image lighting by the split sum, and the functions that bake its tables.
//
// The specular integral is taken as a prefiltered environment times `f0 * scale + bias`. Level 0 of the prefiltered
// cube is for roughness 0, and its last level for roughness 1.

#ifndef SD_ENVIRONMENT_GLSL
#define SD_ENVIRONMENT_GLSL

#include <seedance/brdf.glsl>

/// Point `index` of `count` that cover the unit square evenly: the Hammersley set, centred along x.
vec2 sd_hammersley(highp uint index, highp uint count) {
    return vec2((float(index) + 0.5) / float(count), float(bitfieldReverse(index) >> 8) / 16777216.0);
}

/// A microfacet normal around +z. For `u` spread evenly over the unit square, its density is the GGX distribution
/// times its z.
vec3 sd_ggx_sample(vec2 u, float roughness) {
    float azimuth = 2.0 * SD_PI * u.y;
    float radius = sd_ggx_alpha(roughness) * sqrt(max(u.x, 1e-12));
    return normalize(vec3(radius * cos(azimuth), radius * sin(azimuth), sqrt(max(1.0 - u.x, 1e-12))));
}

/// The split sum's scale and bias for `sd_ggx`, integrated over `samples` directions. Bake it into a table.
vec2 sd_integrate_split_sum(float n_dot_v, float roughness, uint samples) {
    float cosine = clamp(n_dot_v, 1e-4, 1.0);
    vec3 v = vec3(sqrt(max(1.0 - cosine * cosine, 1e-12)), 0.0, cosine);
    vec2 sum = vec2(0.0);
    for (uint index = 0u; index < samples; index++) {
        vec3 h = sd_ggx_sample(sd_hammersley(index, samples), roughness);
        float n_dot_l = max(reflect(-v, h).z, 0.0);
        float weight = 4.0 * sd_smith_visibility(cosine, n_dot_l, roughness) * n_dot_l * dot(v, h) / h.z;
        float grazing = sd_schlick(vec3(0.0), dot(v, h)).x;
        sum += weight * vec2(1.0 - grazing, grazing);
    }
    return sum / float(samples);
}

/// The split sum's scale and bias without a table, by the fit of Lazarov and Karis. It is coarse at grazing angles.
vec2 sd_approximate_split_sum(float n_dot_v, float roughness) {
    float gloss = 1.0 - roughness;
    float edge = gloss * min(gloss * gloss, exp2(-9.28 * max(n_dot_v, 0.0))) + 0.0425 - 0.0275 * roughness;
    return vec2(1.04 - 0.572 * roughness - 1.04 * edge, 0.022 * roughness - 0.04 + 1.04 * edge);
}

/// The texel of a prefiltered cube in the unit `direction`: `environment` blurred by GGX over `samples` directions.
vec3 sd_prefilter_specular(highp samplerCube environment, vec3 direction, float roughness, uint samples) {
    mat3 frame = sd_frame_around(direction);
    vec4 sum = vec4(0.0);
    for (uint index = 0u; index < samples; index++) {
        vec3 l = reflect(vec3(0.0, 0.0, -1.0), sd_ggx_sample(sd_hammersley(index, samples), roughness));
        sum += max(l.z, 0.0) * vec4(textureLod(environment, frame * l, 0.0).rgb, 1.0);
    }
    return sum.rgb / max(sum.a, 1e-6);
}

/// The texel of a diffuse cube in the unit `direction`: the cosine-weighted mean of `environment` over `samples`
/// directions, which is the irradiance divided by pi.
vec3 sd_prefilter_diffuse(highp samplerCube environment, vec3 direction, uint samples) {
    mat3 frame = sd_frame_around(direction);
    vec3 sum = vec3(0.0);
    for (uint index = 0u; index < samples; index++) {
        // At roughness 1, the density of GGX normals is the cosine.
        sum += textureLod(environment, frame * sd_ggx_sample(sd_hammersley(index, samples), 1.0), 0.0).rgb;
    }
    return sum / float(samples);
}

/// The radiance that a material sends along `v` under an environment, given as its diffuse and prefiltered cubes.
/// `last_level` is the number of the prefiltered cube's last level, and `split_sum` is the scale and bias.
vec3 sd_image_light(highp samplerCube diffuse, highp samplerCube specular, float last_level, vec2 split_sum,
                    SdMaterial material, vec3 n, vec3 v) {
    vec3 reflected = sd_material_f0(material) * split_sum.x + split_sum.y;
    vec3 scattered = (1.0 - reflected) * material.albedo * (1.0 - material.metallic);
    return reflected * textureLod(specular, reflect(-v, n), material.roughness * last_level).rgb
         + scattered * textureLod(diffuse, n, 0.0).rgb;
}

#endif
