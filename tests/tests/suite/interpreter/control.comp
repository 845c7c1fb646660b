#version 450
// uniform seed=27
layout(local_size_x = 16) in;
layout(push_constant) uniform Push { int seed; };
layout(binding = 0) buffer Out { ivec4 results[]; };

struct Pair { int low; int high[2]; };
int calls = 100;

int collatz(int n, out int peak) {
    calls++;
    peak = n;
    for (int steps = 0;; steps++) {
        if (n <= 1) return steps;
        n = (n & 1) == 0 ? n / 2 : 3 * n + 1;
        peak = max(peak, n);
    }
}

void swap(inout int a, inout int b) {
    int kept = a;
    a = b;
    b = kept;
}

void main() {
    int id = int(gl_LocalInvocationIndex), peak, a = id, b = -1, sum = 0;
    int steps = collatz(seed + id, peak) + collatz(id, sum);
    Pair pairs[3] = Pair[](Pair(1, int[](2, 3)), Pair(4, int[](5, 6)), Pair(7, int[](8, 9)));
    int turn = 0;
    do {
        switch (id + turn - 3) {
        case -2: sum += 1;
        default: sum *= 3; break;
        case 4: continue;
        case 5: swap(a, b);
        case 6: pairs[turn % 3].high[id & 1] += a;
        }
        switch (uint(id - turn)) {
        case 0xffffffffu: sum ^= 0x55; break;
        case 2u: sum -= 7;
        }
        swap(a, b);
    } while (++turn < 5);
    ivec4 result = ivec4(steps + calls, peak, sum, a * 100 + b);
    result[id & 3] += pairs[id % 3].high[id & 1];
    results[id] = result;
}
