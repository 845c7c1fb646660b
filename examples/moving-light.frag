#version 450
// A spot light moves and turns a little. From the left: the first frame; the next, estimated from the first by
// `grad_light` without shading again; the next, shaded in full.
//
//   seedc run examples/moving-light.frag --size 640x360

#extension GL_SEEDANCE_lighting : require
#include <seedance/color.glsl>
#include <seedance/extrapolate.glsl>
#include <seedance/tonemap.glsl>

layout(push_constant) uniform Frame { vec2 resolution; float time; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

const SdMaterial GLAZE = SdMaterial(vec3(0.08, 0.45, 0.55), 0.0, 0.5);

SdLight lamp(float moment) {
    vec3 direction = vec3(0.45, -0.45 + 0.12 * sin(moment), -1.0);
    return sd_spot_light(vec3(-0.6, 0.4 + 0.25 * sin(moment), 1.2), direction, vec3(1.0), 7.0, 0.0, 0.0, 0.6);
}

float ripples(vec2 p) {
    return 0.03 * cos(22.0 * length(p)) * exp(-2.5 * dot(p, p));
}

void main() {
    vec2 p = (vec2(fract(3.0 * uv.x), uv.y) - 0.5) * vec2(resolution.x / resolution.y / 3.0, -1.0) * 2.4;
    vec3 position = vec3(p, ripples(p)), v = vec3(0.0, 0.0, 1.0);
    vec3 n = normalize(vec3(-gradient(position.z, p), 1.0));

    SdLight before = lamp(time), after = lamp(time + 0.4);
    SdLightGradient shaded = sd_shade_with_gradient(before, GLAZE, position, n, v);
    vec3 radiance = shaded.radiance;
    if (uv.x > 2.0 / 3.0) {
        radiance = sd_shade(after, GLAZE, position, n, v);
    } else if (uv.x > 1.0 / 3.0) {
        radiance = sd_extrapolate_light(shaded, after.position - before.position, after.direction - before.direction);
    }
    color = vec4(sd_linear_to_srgb(sd_tonemap_aces(radiance)), 1.0);
}
