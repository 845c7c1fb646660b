#version 450
#include "check.glsl"

const float PI = 3.14159265;

void main() {
    CLOSE(vec2(radians(V(180.0)), degrees(V(PI))), vec2(PI, 180));
    CLOSE(vec3(sin(V(0.5)), cos(V(0.5)), tan(V(0.5))), vec3(0.479426, 0.877583, 0.546302));
    CLOSE(vec4(asin(V(0.5)), acos(V(0.5)), atan(V(1.0)), atan(V(1.0), -1.0)), PI / vec4(6, 3, 4, 4.0 / 3.0));
    CLOSE(vec3(sinh(V(1.0)), cosh(V(1.0)), tanh(V(1.0))), vec3(1.175201, 1.543081, 0.761594));
    CLOSE(vec3(asinh(V(1.0)), acosh(V(2.0)), atanh(V(0.5))), vec3(0.881374, 1.316958, 0.549306));
    CLOSE(vec4(pow(V(2.0), 3), exp(V(1.0)), log(V(10.0)), exp2(V(-1.0))), vec4(8, 2.718282, 2.302585, 0.5));
    CLOSE(vec3(log2(V(8.0)), sqrt(V(9)), inversesqrt(V(4.0))), vec3(3, 3, 0.5));

    CHECK(abs(V(-3)) == 3 && sign(V(vec3(-2, 0, 2))) == vec3(-1, 0, 1) && sign(V(-5)) == -1);
    CHECK(vec4(floor(V(-1.5)), ceil(V(-1.5)), trunc(V(-1.5)), fract(V(-1.25))) == vec4(-2, -1, -1, 0.75));
    CHECK(roundEven(V(vec3(0.5, 1.5, 2.5))) == vec3(0, 2, 2) && round(V(1.6)) == 2.0);
    CLOSE(mod(V(vec2(-1, 7)), 3.0), vec2(2, 1));
    CHECK(min(V(-1), 1) == -1 && min(V(0xffffffffu), 1u) == 1u && max(V(vec2(1, 5)), 3) == vec2(3, 5));
    CHECK(clamp(V(ivec3(-5, 2, 9)), 0, 4) == ivec3(0, 2, 4) && step(2.0, V(vec3(1, 2, 3))) == vec3(0, 1, 1));
    CHECK(mix(V(vec2(0, 10)), vec2(4, 20), 0.25) == vec2(1, 12.5));
    CHECK(mix(ivec2(1, 2), ivec2(3, 4), V(bvec2(true, false))) == ivec2(3, 2));
    CLOSE(smoothstep(0.0, 4.0, V(vec3(-1, 1, 5))), vec3(0, 0.15625, 1));
    CHECK(fma(V(2.0), 3.0, 4.0) == 10.0 && ldexp(V(vec2(3)), ivec2(2, -1)) == vec2(12, 1.5));
    CHECK(isinf(uintBitsToFloat(V(0x7f800000u))) && isnan(intBitsToFloat(V(0x7fc00000))) && !isnan(V(1.0)));

    float whole;
    int exponent;
    CHECK(modf(V(-2.25), whole) == -0.25 && whole == -2.0);
    CHECK(frexp(V(12.0), exponent) == 0.75 && exponent == 4);

    CLOSE(vec3(length(V(vec2(3, 4))), distance(V(1.0), 4.0), dot(V(2.0), 3.0)), vec3(5, 3, 6));
    CHECK(cross(V(vec3(1, 0, 0)), vec3(0, 1, 0)) == vec3(0, 0, 1));
    CLOSE(vec4(normalize(V(vec2(3, 4))), reflect(V(vec2(1, -1)), vec2(0, 1))), vec4(0.6, 0.8, 1, 1));
    CLOSE(refract(V(vec2(0.6, -0.8)), vec2(0, 1), 0.5), vec2(0.3, -0.953939));
    CHECK(refract(V(vec2(0.8, -0.6)), vec2(0, 1), 2.0) == vec2(0) && faceforward(V(2.0), 1.0, 1.0) == -2.0);

    mat2 m = V(mat2(1, 2, 3, 4));
    CHECK(matrixCompMult(m, m) == mat2(1, 4, 9, 16) && determinant(m) == -2.0);
    CLOSE(vec4(inverse(m)), vec4(-2, 1, 1.5, -0.5));
    CHECK(transpose(outerProduct(V(vec3(1, 2, 3)), vec2(1, 10))) == mat3x2(1, 10, 2, 20, 3, 30));

    CHECK(lessThan(V(ivec2(-1, 1)), ivec2(0)) == bvec2(true, false) && all(greaterThanEqual(V(uvec2(1, 2)), uvec2(1))));
    CHECK(any(not(equal(V(bvec2(true, false)), bvec2(true)))) && !any(notEqual(V(vec2(1)), vec2(1))));

    CHECK(floatBitsToUint(V(1.0)) == 0x3f800000u && floatBitsToInt(V(-2.0)) == int(0xc0000000u));
    CHECK(packUnorm4x8(V(vec4(0, 1, 2, 0.2))) == 0x33ffff00u && packSnorm2x16(V(vec2(1, -1))) == 0x80017fffu);
    CHECK(packHalf2x16(V(vec2(1, -2))) == 0xc0003c00u && unpackHalf2x16(V(0x38004200u)) == vec2(3, 0.5));
    CLOSE(vec4(unpackUnorm2x16(V(0xffff0000u)), unpackSnorm4x8(V(0x7f80u)).xy), vec4(0, 1, -1, 1));
    CHECK(unpackDouble2x32(V(1.0lf)) == uvec2(0, 0x3ff00000) && packDouble2x32(V(uvec2(0, 0x40000000))) == 2.0);

    uint carry, high, low;
    int signed_high, signed_low;
    CHECK(uaddCarry(V(0xffffffffu), 3u, carry) == 2u && carry == 1u);
    CHECK(usubBorrow(V(1u), 2u, carry) == 0xffffffffu && carry == 1u);
    umulExtended(V(0x80000001u), 4u, high, low);
    imulExtended(V(-2), 3, signed_high, signed_low);
    CHECK(high == 2u && low == 4u && signed_high == -1 && signed_low == -6);
    CHECK(bitfieldExtract(V(0xf0), 4, 4) == -1 && bitfieldExtract(V(uvec2(0xf0, 0x30)), 4, 4) == uvec2(15, 3));
    CHECK(bitfieldInsert(V(0xffu), 0u, 2, 3) == 0xe3u && bitfieldReverse(V(1u)) == 0x80000000u);
    CHECK(ivec4(bitCount(V(-1)), findLSB(V(8u)), findMSB(V(-9)), findMSB(V(0u))) == ivec4(32, 3, 3, -1));

    CHECK(atomicMax(report.zero, 5u) == 0u && atomicCompSwap(report.zero, 4u, 9u) == 5u);
    CHECK(atomicCompSwap(report.zero, 5u, 6u) == 5u && atomicExchange(report.zero, 0u) == 6u);
}
