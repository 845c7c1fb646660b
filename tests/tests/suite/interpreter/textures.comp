#version 450
layout(local_size_x = 8) in;
layout(binding = 0) uniform sampler2D flat_map;
layout(binding = 1) uniform samplerCube cube;
layout(binding = 2) uniform sampler2DArray layers[2];
layout(binding = 3) uniform sampler3D volume;
layout(binding = 4) uniform sampler1D line;
layout(binding = 5) uniform usampler2D integers;
layout(binding = 6) uniform sampler2DShadow shadow;
layout(binding = 7) uniform texture2D separate;
layout(binding = 8) uniform sampler filtering;
layout(binding = 9) uniform samplerBuffer row;
layout(binding = 10) buffer Out { vec4 results[][16]; };

vec4 look_up(sampler2D map, vec2 uv, float level) {
    return textureLod(map, uv, level);
}

void main() {
    int id = int(gl_LocalInvocationIndex);
    vec2 uv = vec2(0.173, 0.311) * float(id) - 0.52;
    vec3 direction = vec3(cos(2.0 * id), sin(1.3 * id), cos(0.9 * id + 1.0));
    results[id] = vec4[](
        look_up(flat_map, uv, 0.0),
        look_up(flat_map, uv, 0.5 * id),
        textureLodOffset(flat_map, uv, 1.0, ivec2(3, -2)),
        textureProjLod(flat_map, vec3(uv, 2.0), 0.0),
        textureGrad(flat_map, uv, vec2(0.125, 0.0), vec2(0.0, 0.0625)),
        textureGather(flat_map, uv, 1),
        texelFetch(flat_map, ivec2(id, 3), 2),
        vec4(textureSize(flat_map, 3), textureQueryLevels(cube), textureSize(layers[1], 0).z),
        textureLod(cube, direction, 0.0),
        textureLod(layers[1], vec3(uv, 0.0), 2.0),
        textureLod(volume, vec3(uv, 0.3), 0.0),
        textureLod(line, uv.x, 1.0),
        vec4(textureLod(integers, uv, 0.0)),
        vec4(textureLod(shadow, vec3(uv, 0.3 * id), 0.0)),
        textureLod(sampler2D(separate, filtering), uv, 0.0),
        texelFetch(row, 9 * id));
}
