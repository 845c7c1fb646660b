#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
#include "expect.glsl"

layout(constant_id = 0) const int LARGE = 300;

layout(binding = 1, std430) buffer Narrow {
    f16vec4 halves;
    float16_t one_half;
    int16_t small;
    uint16_t count;
    uint8_t bytes[2];
    int8_t tiny;
};

void main() {
    halves = f16vec4(0.1);
    one_half = float16_t(HIDDEN(float, 2049));
    EXPECT(float(halves.z) == 0.0999755859375 && float(one_half) == 2048.0);

    if (zero == 0) count = uint16_t(65535); else count = uint16_t(zero);
    small = int16_t(count);
    tiny = zero == 0 ? int8_t(small) : int8_t(4);
    bytes[0] = uint8_t(LARGE);
    bytes[1] = uint8_t(HIDDEN(float, 200.5));
    memoryBarrierBuffer();
    EXPECT(int(count) == 65535 && float(small) == -1.0 && uint(tiny) == 0xffffffffu);
    EXPECT(int(bytes[0]) == 44 && float(bytes[1]) == 200.0);
}
