#version 450
// The radiance from a GGX point light, and its derivatives by the surface's position and by the direction to the
// viewer. METHOD names the function that gives them, and BRDF is `bare_ggx` or the library's `sd_ggx`.

#extension GL_SEEDANCE_lighting : require
#include <seedance/brdf.glsl>

layout(local_size_x = 128) in;

struct Light { vec3 position; vec3 color; };
struct Surface { vec3 position; vec3 toward_eye; vec3 n; vec3 f0; float roughness; };
struct Shaded { vec3 radiance; mat3 by_position; mat3 by_direction; };

layout(push_constant) uniform Push { uint light_count; };
layout(binding = 0) uniform Lights { Light lights[1024]; };
layout(binding = 1) readonly buffer Surfaces { Surface surfaces[]; };
layout(binding = 2) writeonly buffer Results { Shaded results[]; };

// The formula that `by_hand` differentiates: the library's, without its guards for directions below the horizon.
vec3 bare_ggx(vec3 f0, float roughness, vec3 n, vec3 v, vec3 l) {
    vec3 h = normalize(v + l);
    float n_dot_l = dot(n, l), n_dot_v = dot(n, v), n_dot_h = dot(n, h);
    float alpha = sd_ggx_alpha(roughness), a2 = alpha * alpha, rest = 1.0 - a2;
    float peak = 1.0 / (1.0 - n_dot_h * n_dot_h * rest);
    float masking = n_dot_l * sqrt(n_dot_v * n_dot_v * rest + a2) + n_dot_v * sqrt(n_dot_l * n_dot_l * rest + a2);
    float grazing = 1.0 - dot(v, h), squared = grazing * grazing;
    return (f0 + (1.0 - f0) * (squared * squared * grazing)) * (a2 * (0.5 / SD_PI) * peak * peak / masking);
}

vec3 shade(Light light, Surface surface, vec3 position, vec3 toward_eye) {
    vec3 ray = light.position - position;
    float nearness = inversesqrt(dot(ray, ray));
    vec3 l = ray * nearness;
    vec3 brdf = BRDF(surface.f0, surface.roughness, surface.n, normalize(toward_eye), l);
    return light.color * brdf * (max(dot(surface.n, l), 0.0) * nearness * nearness);
}

Shaded value_alone(Light light, Surface surface) {
    return Shaded(shade(light, surface, surface.position, surface.toward_eye), mat3(0.0), mat3(0.0));
}

Shaded automatic(Light light, Surface surface) {
    vec3 position = surface.position, toward_eye = surface.toward_eye;
    Shaded shaded;
    shaded.radiance = shade(light, surface, position, toward_eye);
    grad_light(shaded.radiance, position, toward_eye, shaded.by_position, shaded.by_direction);
    return shaded;
}

Shaded central_differences(Light light, Surface surface) {
    const float STEP = 1.0 / 512.0;
    const mat3 STEPS = mat3(STEP);
    vec3 p = surface.position, e = surface.toward_eye;
    Shaded shaded = value_alone(light, surface);
#define DIFFERENCE(dp, de) \
    (shade(light, surface, p + dp, e + de) - shade(light, surface, p - dp, e - de)) / (2.0 * STEP)
    shaded.by_position = mat3(DIFFERENCE(STEPS[0], 0.0), DIFFERENCE(STEPS[1], 0.0), DIFFERENCE(STEPS[2], 0.0));
    shaded.by_direction = mat3(DIFFERENCE(0.0, STEPS[0]), DIFFERENCE(0.0, STEPS[1]), DIFFERENCE(0.0, STEPS[2]));
    return shaded;
}

// The radiance is color * lobe * fresnel. This takes the gradients of the logarithm of the lobe and of Fresnel's
// weight, from the outside in.
Shaded by_hand(Light light, Surface surface) {
    vec3 n = surface.n, ray = light.position - surface.position;
    float nearness = inversesqrt(dot(ray, ray)), eye_scale = inversesqrt(dot(surface.toward_eye, surface.toward_eye));
    vec3 l = ray * nearness, v = surface.toward_eye * eye_scale;
    float half_scale = inversesqrt(dot(v + l, v + l));
    vec3 h = (v + l) * half_scale;
    float n_dot_l = dot(n, l), n_dot_v = dot(n, v), n_dot_h = dot(n, h);

    float alpha = sd_ggx_alpha(surface.roughness), a2 = alpha * alpha, rest = 1.0 - a2;
    float peak = 1.0 / (1.0 - n_dot_h * n_dot_h * rest);
    float square_l = n_dot_l * n_dot_l * rest + a2, square_v = n_dot_v * n_dot_v * rest + a2;
    float inverse_l = inversesqrt(square_l), inverse_v = inversesqrt(square_v);
    float root_l = square_l * inverse_l, root_v = square_v * inverse_v;
    float visibility = 1.0 / (n_dot_l * root_v + n_dot_v * root_l);
    float lobe = a2 * (0.5 / SD_PI) * peak * peak * visibility * max(dot(n, l), 0.0) * nearness * nearness;
    float grazing = 1.0 - dot(v, h), fourth = (grazing * grazing) * (grazing * grazing);
    vec3 scale = light.color * lobe, by_weight = scale * (1.0 - surface.f0);
    vec3 radiance = scale * surface.f0 + by_weight * (fourth * grazing);

    vec3 lobe_by_sum = (4.0 * n_dot_h * rest * peak * half_scale) * (n - h * n_dot_h);
    float coupling = n_dot_l * n_dot_v * rest;
    vec3 lobe_by_l = lobe_by_sum + n * (1.0 / n_dot_l - visibility * (root_v + coupling * inverse_l));
    vec3 lobe_by_v = lobe_by_sum - n * (visibility * (root_l + coupling * inverse_v));
    vec3 lobe_by_position = (l * (dot(l, lobe_by_l) + 2.0) - lobe_by_l) * nearness;
    vec3 lobe_by_direction = (lobe_by_v - v * dot(v, lobe_by_v)) * eye_scale;

    // dot(v, h) is sqrt((1 + dot(v, l)) / 2).
    float v_dot_l = dot(v, l), steepness = 2.5 * fourth * half_scale;
    vec3 weight_by_position = (v - l * v_dot_l) * (steepness * nearness);
    vec3 weight_by_direction = (v * v_dot_l - l) * (steepness * eye_scale);
    return Shaded(radiance, outerProduct(radiance, lobe_by_position) + outerProduct(by_weight, weight_by_position),
                  outerProduct(radiance, lobe_by_direction) + outerProduct(by_weight, weight_by_direction));
}

void main() {
    Surface surface = surfaces[gl_GlobalInvocationID.x];
    Shaded sum = Shaded(vec3(0.0), mat3(0.0), mat3(0.0));
    for (uint index = 0u; index < light_count; index++) {
        Shaded shaded = METHOD(lights[index], surface);
        sum.radiance += shaded.radiance;
        sum.by_position += shaded.by_position;
        sum.by_direction += shaded.by_direction;
    }
    results[gl_GlobalInvocationID.x] = sum;
}
