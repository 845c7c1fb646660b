#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_float_e5m2 : require

layout(constant_id = 0) const bfloat16_t SCALE = bfloat16_t(-4.5);
layout(binding = 0) buffer Data { bf16vec4 wide; fe4m3vec2 precise_bytes; floate5m2_t far; float result; };

// An array of the wrong size would not be assigned.
const int folded[bfloat16BitsToUintEXT(bfloat16_t(259.0)) == 0x4382us && float(floate4m3_t(450)) == 448 ? 1 : 2] = { 0 };

void main() {
    saturatedConvertEXT(precise_bytes, vec2(wide.xy));
    far = uintBitsToFloate5m2EXT(floate4m3BitsToUintEXT(precise_bytes.x));
    result = dot(wide, bf16vec4(SCALE)) + float(dot(wide.x, wide.y)) * far;
}
