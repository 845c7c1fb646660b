#version 450
#include "check.glsl"

struct Item { int id; vec2 at; };
const Item ITEMS[] = { { 1, vec2(2) }, { 3, { 4, 5 } } };
const int GRID[2][3] = int[][](int[](1, 2, 3), int[](4, 5, 6));
float sized_by_constants[ITEMS[1].id + int(sqrt(4.0)) + GRID[0].length()];
float sized_by_use[];
uint from_memory = report.zero + 9u;

void main() {
    CHECK(int(V(-2.7)) == -2 && uint(V(-1)) == 0xffffffffu && float(V(true)) == 1.0 && bool(V(0.5)));
    CHECK(float(V(0xffffffffu)) > 4e9 && float(V(vec3(7, 8, 9))) == 7.0);
    CHECK(vec4(V(ivec2(1, 2)), V(bvec3(true, false, true))) == vec4(1, 2, 1, 0));
    CHECK(vec3(V(mat2(1, 2, 3, 4))) == vec3(1, 2, 3) && mat2(V(vec3(1, 2, 3)), 4) == mat2(1, 2, 3, 4));
    CHECK(mat2x3(V(2.0)) == mat2x3(2, 0, 0, 0, 2, 0));
    CHECK(mat3(V(mat2(1, 2, 3, 4))) == mat3(1, 2, 0, 3, 4, 0, 0, 0, 1));
    CHECK(mat3x2(V(mat2x3(1, 2, 3, 4, 5, 6))) == mat3x2(1, 2, 4, 5, 0, 0));
    CHECK(dmat2(V(mat2(1, 2, 3, 4)))[1] == dvec2(3, 4));
    CHECK(ITEMS[V(1)].at.y == 5.0 && GRID[V(1)][V(2)] == 6 && float[](1, V(2), 3)[V(1)] == 2.0);
    CHECK(sized_by_constants.length() == 8 && mat2x3(1).length() == 2 && vec3(1).length() == 3);
    sized_by_use[3] = V(2.0);
    CHECK(sized_by_use[3] == 2.0 && from_memory == 9u);
}
