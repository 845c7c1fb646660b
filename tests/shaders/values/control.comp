#version 450
#include "check.glsl"

int route(int selector) {
    int path = 0;
    switch (selector) {
        case 1: int kept; kept = 1; path += kept;
        default: path += 10;
        case 2: kept = 100; path += kept; break;
        case 3: case 4: if (selector == 4) break; return -1;
    }
    return path;
}

void main() {
    CHECK(route(V(1)) == 111 && route(V(9)) == 110 && route(V(2)) == 100 && route(V(3)) == -1 && route(V(4)) == 0);

    int sum = 0;
    for (int i = 0; i < V(10); i++) {
        switch (i % 3) { case 0: continue; case 1: break; default: sum += 100; }
        if (i == 7) break;
        sum += i;
    }
    CHECK(sum == 212);

    int rounds = 0, tests = 0;
    do {
        if (++rounds < 3) continue;
        rounds += 10;
    } while (++tests < V(4));
    CHECK(rounds == 24 && tests == 4);

    int left = V(3);
    while (bool more = left-- > 0) sum += int(more);
    CHECK(sum == 215 && left == -1);

    int x = V(1);
    {
        int x = x + 1, y = x;
        sum = y;
    }
    CHECK(x == 1 && sum == 2);

    int a = 0, b = 1;
    for (int i = 0; i < V(10); i++) { int next = a + b; a = b; b = next; }
    CHECK(a == 55);
}
