#version 450
// Motion blur from four samples a pixel. On the left all pixels sample at the same four times, which shows as ghosts.
// On the right `sd_shutter_time`, which is built on `dt_sample`, gives each pixel its own.
//
//   seedc run examples/motion-blur.frag --size 640x360

#include <seedance/color.glsl>
#include <seedance/motion.glsl>

layout(push_constant) uniform Frame { vec2 resolution; float time; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

const uint SAMPLES = 4u;
const float EXPOSURE = 0.25;

// Three balls on their orbits, at any moment.
vec3 scene(vec2 p, float moment) {
    const vec3 PAINTS[] = vec3[](vec3(1.0, 0.25, 0.05), vec3(0.1, 0.8, 0.4), vec3(0.2, 0.45, 1.0));
    vec3 seen = vec3(0.01);
    for (int ball = 0; ball < 3; ball++) {
        float angle = moment * (7.0 - float(ball)) + 2.1 * float(ball);
        vec2 centre = (0.1 + 0.12 * float(ball)) * vec2(cos(angle), sin(angle));
        seen += 1.5 * PAINTS[ball] * smoothstep(-1.0, 1.0, (0.06 - distance(p, centre)) * resolution.y);
    }
    return seen;
}

void main() {
    vec2 p = (vec2(fract(2.0 * uv.x), uv.y) - 0.5) * vec2(0.5 * resolution.x / resolution.y, 1.0);
    uvec2 pixel = uv.x < 0.5 ? uvec2(0) : uvec2(gl_FragCoord.xy);
    vec3 sum = vec3(0.0);
    for (uint index = 0u; index < SAMPLES; index++) {
        sum += scene(p, sd_shutter_time(time, EXPOSURE, pixel, index, SAMPLES));
    }
    color = vec4(sd_linear_to_srgb(sum / float(SAMPLES)), 1.0);
}
