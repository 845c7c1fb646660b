#pragma once

struct Light {
    vec3 direction;
    vec3 color;
};

layout(set = 0, binding = 0) uniform Scene {
    mat4 toClip;
    mat3 toWorld;
    vec3 ambient;
    uint light_count;
    Light lights[MAX_LIGHTS];
} scene;
