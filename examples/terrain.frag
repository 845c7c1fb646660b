#version 450
// A map of a height field. One gradient, taken through the loop of octaves, gives the hill shading, the rock on steep
// slopes, and contour lines that are one pixel wide wherever they run.
//
//   seedc run examples/terrain.frag --size 640x360

#extension GL_SEEDANCE_lighting : require
#include <seedance/color.glsl>

layout(push_constant) uniform Frame { vec2 resolution; float time; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

const float MAP_HEIGHT = 3.0;
const float CONTOUR_STEP = 0.1;

// Integers have no derivative, so the hash is a constant to the gradient.
float corner(ivec2 cell) {
    uint bits = uint(cell.x) * 0x8da6b343u + uint(cell.y) * 0xd8163841u;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    return float((bits ^ bits >> 13) & 0xffffu) / 32768.0 - 1.0;
}

float value_noise(vec2 p) {
    ivec2 cell = ivec2(floor(p));
    vec2 blend = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(corner(cell), corner(cell + ivec2(1, 0)), blend.x),
               mix(corner(cell + ivec2(0, 1)), corner(cell + ivec2(1, 1)), blend.x), blend.y);
}

float elevation(vec2 p) {
    float sum = 0.15, amplitude = 0.55;
    for (int octave = 0; octave < 6; octave++) {
        sum += amplitude * value_noise(p);
        p = mat2(1.6, 1.2, -1.2, 1.6) * p + 7.0;
        amplitude *= 0.4;
    }
    return sum;
}

void main() {
    float pixel = MAP_HEIGHT / resolution.y;
    vec2 p = uv * resolution * pixel + vec2(0.1 * time + 3.0, 11.0);
    float height = elevation(p);
    vec2 slope = gradient(height, p);

    vec3 land = mix(vec3(0.16, 0.33, 0.1), vec3(0.62, 0.52, 0.3), smoothstep(0.05, 0.6, height));
    land = mix(land, vec3(0.35, 0.3, 0.27), smoothstep(1.1, 1.8, length(slope)));
    land *= 0.25 + max(dot(normalize(vec3(-slope, 1.2)), normalize(vec3(-1.0, -1.0, 1.2))), 0.0);
    vec3 sea = mix(vec3(0.18, 0.45, 0.55), vec3(0.02, 0.1, 0.3), smoothstep(0.0, 0.5, -height));

    // A difference in height, over the change in height across one pixel, is a distance in pixels.
    float rise = max(length(slope) * pixel, 1e-6);
    float to_contour = abs(height - CONTOUR_STEP * round(height / CONTOUR_STEP)) / rise;
    vec3 map = mix(sea, land, smoothstep(-0.5, 0.5, height / rise));
    color = vec4(sd_linear_to_srgb(map * mix(0.45, 1.0, smoothstep(0.0, 1.0, to_contour))), 1.0);
}
