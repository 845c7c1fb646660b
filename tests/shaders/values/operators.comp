#version 450
#include "check.glsl"

struct Pair { float a; ivec2 b[2]; };

int calls = 0;
bool counted(bool value) { calls++; return value; }

void main() {
    CHECK(V(7) / 2 == 3 && V(-7) / 2 == -3 && V(7) % 4 == 3);
    CHECK(V(0xffffffffu) + 2u == 1u && V(0x7fffffff) + 1 == -2147483648);
    CHECK(V(-8) >> 1 == -4 && V(0x80000000u) >> 31 == 1u && V(ivec2(1, 2)) << 2u == ivec2(4, 8));
    CHECK((V(12) & 10) == 8 && (V(12) | 10) == 14 && (V(12) ^ 10) == 6 && ~V(0) == -1);
    CHECK(V(-1) < 0 && !(V(-1) < 0u) && V(1) / 2.0 == 0.5);
    CHECK(V(16777217.0lf) != double(V(16777217.0)));
    CHECK(2.0 - V(vec2(1, 3)) == vec2(1, -1) && 6.0 / V(vec2(2, 3)) == vec2(3, 2));
    CHECK(V(mat2(1, 2, 3, 4)) * vec2(1, 10) == vec2(31, 42) && vec2(1, 10) * V(mat2(1, 2, 3, 4)) == vec2(21, 43));
    CHECK(V(mat3x2(1, 2, 3, 4, 5, 6)) * mat2x3(1, 0, 0, 0, 1, 1) == mat2(1, 2, 8, 10));
    CHECK(V(mat2(1, 2, 3, 4)) + 1.0 == mat2(2, 3, 4, 5) && -V(mat2(2)) / 2.0 == mat2(-1));
    CHECK((V(true) ^^ true) == false && (V(false) ? 1 : 2.5) == 2.5);

    Pair pair = Pair(V(1.0), ivec2[](ivec2(2), ivec2(3))), other = pair;
    other.b[V(1)].y++;
    CHECK(pair != other && pair == Pair(1.0, ivec2[2](ivec2(2), ivec2(3))));

    bool ignored = (V(false) && counted(true)) || (V(true) || counted(true));
    int chosen = V(true) ? 1 : int(counted(true));
    CHECK(calls == 0 && ignored && chosen == 1);

    int i = V(0), list[3] = int[](10, 20, 30);
    list[i++] += 5;
    CHECK(i == 1 && list[0] == 15 && list[1] == 20);
    CHECK((i++, i++, i) == 3);
    CHECK(i + (i = 10) == 13);

    vec4 v = V(vec4(1, 2, 3, 4));
    v.wx = v.xw;
    v.zyx.xz *= vec2(10, 100);
    CHECK(v == vec4(400, 2, 30, 1));
    v.wzy[V(1)] = 7.0;
    CHECK(v.z == 7.0 && v.xxyy[V(2)] == 2.0 && V(3.0).xxx == vec3(3));
    v.xy *= mat2(0, 1, 1, 0);
    CHECK(v.xy == vec2(2, 400));
}
