#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 4) in;

layout(binding = 0) buffer Results { vec4 results[]; };
layout(binding = 1) buffer Numbers { float number; } numbers[];
layout(binding = 2) uniform sampler2D combined[];
layout(binding = 3) uniform texture2D textures[];
layout(binding = 4) uniform sampler nearest;

float red(sampler2D map) { return textureLod(map, vec2(0.5), 0.0).r; }
nonuniformEXT uint reversed(uint index) { return 3 - index; }

void main() {
    uint lane = gl_LocalInvocationID.x;
    nonuniformEXT uint next = lane + 1;
    results[lane] = vec4(
        numbers[next % 4].number,
        red(combined[nonuniformEXT(lane) + 0]),
        textureLod(nonuniformEXT(sampler2D(textures[lane], nearest)), vec2(0.5), 0.0).r,
        texelFetch(combined[lane > 4 ? 0 : reversed(lane)], ivec2(0), 0).r);
}
