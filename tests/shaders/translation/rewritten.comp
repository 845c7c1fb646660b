// What naga lacks, and a translation makes of other things.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#include "../values/check.glsl"

const float INFINITY = uintBitsToFloat(0x7f800000u);
float limits[2] = float[](-INFINITY, 1.0);

int fall(int start) {
    int sum = 0;
    for (int round = 0; round < 3; round++) {
        switch (start + round) {
        case 0: sum += 1;
        default: sum += 10;
        case 2: case 3: if (sum > 100) continue; sum += 100; break;
        case 4: return -sum;
        }
        sum *= 2;
    }
    return sum;
}

int first_match(int wanted) {
    for (int i = 0; i < 4; i++) {
        switch (i - wanted) {
        case 0: return i;
        }
    }
    return -1;
}

void main() {
    CHECK(mod(V(vec2(-1, 5)), V(vec2(4, -4))) == vec2(3, -3));
    CHECK(V(ivec4(-7, 7, -8, 7)) % V(ivec4(4, -4, 4, 4)) == ivec4(1, -1, 0, 3));
    CHECK(-V(1u) == 0xffffffffu);
    CHECK(isinf(V(INFINITY)) && !isinf(V(3e38)) && isinf(limits[V(0)]) && limits[V(0)] < 0.0);
    CHECK(isnan(uintBitsToFloat(V(uvec2(0x7fc00000u, 0xff800000u)))) == bvec2(true, false));
    CHECK(normalize(V(-3.0)) == -1.0 && reflect(V(2.0), V(1.0)) == -2.0 && faceforward(V(2.0), V(1.0), V(1.0)) == -2.0);
    CLOSE(refract(V(-1.0), V(1.0), V(0.5)), -1.0);
    CHECK(outerProduct(V(vec3(1, 2, 3)), V(vec2(1, 10))) == mat2x3(1, 2, 3, 10, 20, 30));

    mat4 big = mat4(V(vec4(2, 1, 0, 3)), V(vec4(0, 3, 1, 1)), V(vec4(1, 0, 4, 2)), V(vec4(5, 2, 1, 1)));
    CLOSE(inverse(big) * (big * vec4(1, 2, 3, 4)), vec4(1, 2, 3, 4));
    CLOSE(inverse(mat3(big)) * (mat3(big) * vec3(1, 2, 3)), vec3(1, 2, 3));
    CLOSE(inverse(mat2(big)) * (mat2(big) * vec2(1, 2)), vec2(1, 2));

    uint high, low;
    umulExtended(V(0xfedcba98u), V(0x89abcdefu), high, low);
    CHECK(high == 0x890f2a50u && low == 0xad05ebe8u);
    ivec2 signed_high, signed_low;
    imulExtended(V(ivec2(-2000000000, -3)), V(ivec2(1999999999, -5)), signed_high, signed_low);
    CHECK(signed_high == ivec2(-931322575, 0) && signed_low == ivec2(-643460096, 15));

    CHECK(unpackInt2x32(packInt2x32(V(ivec2(-1, -5))) + 1l) == ivec2(0, -4));

    int three = V(3);
    if (report.zero != 0u) three = three / 0 + (three << 32) + bitfieldExtract(three, 30, 5);
    CHECK(three == 3 && (three << 4) / 2 == 24 && bitfieldExtract(three << 30, 30, 2) == -1);

    CHECK(fall(V(0)) == 232 && fall(V(2)) == -200 && fall(V(5)) == 240);
    CHECK(first_match(V(2)) == 2 && first_match(V(7)) == -1);
}
