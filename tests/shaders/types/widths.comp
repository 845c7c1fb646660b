#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "expect.glsl"

int chosen(int32_t x) { return 1; }
int chosen(uint32_t x) { return 2; }
int chosen(float32_t x) { return 3; }
int chosen(float64_t x) { return 4; }

void main() {
    uint8_t byte = HIDDEN(uint8_t, 200);
    int8_t tiny = HIDDEN(int8_t, -3);
    int16_t small = HIDDEN(int16_t, -300s);
    uint64_t large = HIDDEN(uint64_t, 0x123456789abcdef0ul);
    float16_t half_ = HIDDEN(float16_t, 0.1hf);

    // Operands are not promoted, so arithmetic wraps at their own width.
    EXPECT(byte + byte == 144);
    EXPECT(byte + tiny == 197);
    EXPECT(byte + small == -100);
    EXPECT(byte + 100 == 300);
    EXPECT(tiny + 0u == 0xfffffffdu);
    EXPECT(0xffffffffu + int64_t(tiny) == 0xfffffffcl);
    EXPECT(uint64_t(tiny) == ~2ul && int64_t(byte) == 200l);
    EXPECT(small >> 2 == -75 && large >> 60 == 1 && 1ul << byte / 5 == 0x10000000000ul);
    EXPECT(half_ == 0.0999755859375 && 2049.0hf == 2048.0);
    EXPECT(f16mat2(2.0hf) * f16vec2(half_, 1) == f16vec2(0.2hf, 2));
    EXPECT(max(small, -5s) == -5 && abs(small) == 300 && min(large, 7) == 7 && floor(half_ + 2.0hf) == 2.0);

    EXPECT(chosen(byte) == 1 && chosen(1us) == 1 && chosen(half_) == 4 && chosen(large) == 4);

    float table[201];
    table[200] = 5.0;
    table[zero] = 1.0;
    EXPECT(table[byte] == 5.0);

    EXPECT(unpack32(large) == uvec2(0x9abcdef0u, 0x12345678u));
    EXPECT(unpack16(large).w == 0x1234 && pack64(unpack16(large).wzyx) == 0xdef09abc56781234ul);
    EXPECT(pack16(u8vec2(byte, 1)) == 456 && unpack8(small) == i8vec2(-44, -2));
    EXPECT(packFloat2x16(f16vec2(half_, 1)) == 0x3c002e66u && float16BitsToUint16(half_) == 0x2e66);
    EXPECT(doubleBitsToUint64(HIDDEN(double, 2)) == 1ul << 62);

    EXPECT(bitCount(large) == 32 && bitCount(tiny) == 7);
    EXPECT(findLSB(large) == 4 && findLSB(large << 40) == 44 && findLSB(large - large) == -1 && findLSB(small) == 2);
    EXPECT(findMSB(u64vec3(large, large >> 40, 0)) == i64vec3(60, 20, -1));
    EXPECT(findMSB(int64_t(tiny)) == 1 && findMSB(tiny) == 1 && findMSB(byte) == 7);
    EXPECT(bitfieldReverse(byte) == 19 && bitfieldReverse(tiny) == -65);
    EXPECT(bitfieldExtract(small, 4s, 4s) == -3 && bitfieldInsert(small, 0s, 8s, 8s) == 212);
}
