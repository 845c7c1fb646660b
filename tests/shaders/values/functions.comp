#version 450
#include "check.glsl"

int pick(float x) { return 1; }
int pick(double x) { return 2; }
int pick(uint x, float y) { return 3; }
int pick(float x, double y) { return 4; }

void swap(inout int a, inout int b) { int old = a; a = b; b = old; }
void both(out int first, out int second) { first = 1; second = 2; }
void narrow(out int x) { x = 3; }
int changes_its_copy(int x[2]) { x[0] = 9; return x[0] + x[1]; }
int digits(int a, int b, int c) { return 100 * a + 10 * b + c; }

int global = 1;
int sees_the_old_global(inout int x) { x = 5; return global; }

int first_multiple(int of, int from, out int tries) {
    for (tries = 1; ; tries++, from++) {
        if (from % of == 0) return from;
    }
}

float later(float);

void main() {
    CHECK(pick(V(1)) == 1 && pick(V(1.0lf)) == 2 && pick(V(1u), 1) == 3 && pick(V(1.0), 1) == 4);

    int list[3] = int[](1, 2, 3), i = V(0);
    swap(list[i++], list[i++]);
    CHECK(list == int[](2, 1, 3) && i == 2);
    both(i, list[i]);
    CHECK(i == 1 && list[2] == 2);
    CHECK(digits(i, i++, i) == 112);

    vec3 v = vec3(0);
    narrow(v.y);
    CHECK(v == vec3(0, 3, 0));

    int pair[2] = int[](V(1), 2);
    CHECK(changes_its_copy(pair) == 11 && pair[0] == 1);
    CHECK(sees_the_old_global(global) == 1 && global == 5);
    CHECK(first_multiple(V(7), 12, i) == 14 && i == 3);

    float later = later(V(2.0));
    CHECK(later == 4.0);
}

float later(float x) { return x * x; }
