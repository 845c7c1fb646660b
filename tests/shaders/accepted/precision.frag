#version 320 es
precision mediump float;
layout(location = 0) in Inputs { highp vec2 uv; flat lowp int layer; };
layout(location = 0) out lowp vec4 color;
layout(binding = 0) uniform highp sampler2DArray maps;

void main() {
    precision highp int;
    for (int i = 0; i < gl_SampleMask.length(); i++) gl_SampleMask[i] = layer;
    color = texture(maps, vec3(uv, layer)) * 0.5;
}
