#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require

layout(descriptor_heap) uniform sampler samplers[];
layout(descriptor_heap) uniform texture2D textures[];
layout(descriptor_heap, descriptor_stride = 64, r32ui) uniform uimage2D counters[];
layout(descriptor_heap) uniform Choice { uint chosen; } choices[];
layout(descriptor_heap) buffer Colors { vec4 colors[]; } targets[];
layout(binding = 3) uniform texture2D bound;

vec4 look_up(texture2D map, sampler how) { return textureLod(sampler2D(map, how), vec2(0.5), 0.0); }

void main() {
    uint chosen = choices[2].chosen;
    uint slot = imageAtomicAdd(counters[chosen], ivec2(0), 1u) % targets[0].colors.length();
    targets[nonuniformEXT(slot)].colors[slot] = look_up(textures[chosen], samplers[1]) + look_up(bound, samplers[0]);
}
