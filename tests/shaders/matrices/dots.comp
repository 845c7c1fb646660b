#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_integer_dot_product : require
#include "../types/expect.glsl"

void main() {
    int bytes = int(0xff02fd04u) + zero;
    EXPECT(dotPacked4x8EXT(bytes, 0x01010101) == 2);
    EXPECT(dotPacked4x8EXT(uint(bytes), 0x01010101u) == 514u);
    EXPECT(dotPacked4x8EXT(bytes, 0xff000000u) == -255);
    EXPECT(dotPacked4x8EXT(0x000000ffu, bytes) == 1020);
    EXPECT(dotPacked4x8AccSatEXT(bytes, 0x01010101, 0x7ffffffe) == 0x7fffffff);
    EXPECT(dotEXT(unpack8(bytes), i8vec4(1, 2, 3, 4)) == 0);
    EXPECT(dotEXT(u16vec2(65535, 2), i16vec2(zero - 1, 3)) == -65529);
    EXPECT(dotAccSatEXT(uvec3(1, 2, zero + 3), uvec3(4, 5, 6), 0xfffffff0u) == 0xffffffffu);
}
