#version 450
#extension GL_SEEDANCE_lighting : require
#include <seedance/extrapolate.glsl>
#include <seedance/sdf.glsl>
// uniform start=0.4,0.9,-0.3
layout(local_size_x = 4) in;
layout(push_constant) uniform Push { vec3 start; };
layout(binding = 0) buffer Out { vec3 normals[4]; SdLightGradient shaded[4]; };

void main() {
    uint id = gl_LocalInvocationIndex;
    vec3 p = start + 0.2 * id;
    normals[id] = gradient(sd_smooth_union(sd_torus_distance(p, 1.0, 0.2), sd_sphere_distance(p, 0.5), 0.6), p);
    SdLight light = sd_spot_light(vec3(0, 3, 0), vec3(0, -1, 0), vec3(1, 0.8, 0.6), 9.0, 10.0, 0.1, 1.0);
    shaded[id] = sd_shade_with_gradient(light, SdMaterial(vec3(0.7), 0.3, 0.5), p, vec3(0, 1, 0), vec3(0.6, 0.8, 0));
}
