#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_realtime_clock : require
layout(buffer_reference) buffer Node { uint weight; uint height; uint depth; };
layout(push_constant) uniform Given { Node node; };

// The members of a type of reference are not names in any scope.
height measure() {} //~ E0301

void main() {
    node.weight = weight; //~ E0301
    node.depth = clockRealtime2x32EXT(0).x; //~ E0403
}

const uint depth = 2;
const uint TWICE = 2 * depth;
