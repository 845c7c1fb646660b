#version 450
#include "color.glsl"

layout(location = 0) in float height;
layout(location = 0) out vec4 color;

void main() {
    vec3 sky = mix(vec3(0.8, 0.9, 1.0), vec3(0.2, 0.4, 0.9), height);
#ifdef NIGHT
    sky = vec3(0.05 * luminance(sky));
#endif
    color = vec4(sky, 1.0);
}
