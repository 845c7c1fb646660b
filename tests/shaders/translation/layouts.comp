#version 450
#extension GL_EXT_scalar_block_layout : require
struct Pair { vec2 first; float second; };
struct Small { float only; };

layout(binding = 0) buffer Results {
    float count;
    bvec2 truths;
    layout(row_major) mat3x2 rows;
    layout(align = 64) mat2 columns;
    Pair pairs[2];
    vec3 points[2];
    float values[];
} results;

layout(binding = 1) uniform Padded {
    float a;
    vec3 b;
    float c[3];
    Pair d[2];
    Small e;
    float f;
    layout(row_major) mat2x3 g;
    mat2 h[2];
    bool i;
    layout(offset = 400) vec2 j;
} padded;

layout(binding = 2, scalar) readonly buffer Tight { float a; vec3 b[2]; mat3 c; Pair d; } tight;
layout(push_constant) uniform Pushed { layout(offset = 24) vec2 a[3]; layout(offset = 4) float b; } pushed;

void main() {
    int one = int(results.values.length() > 0);
    float copy[3] = padded.c;
    float found[] = {
        padded.b.z, padded.c[one], copy[2 * one], padded.e.only, padded.f, padded.g[one].z, (padded.g * vec2(1, 2)).y,
        padded.h[one][one].y, float(padded.i), padded.j.y,
        tight.b[one].z, tight.c[one][2], (tight.c * tight.b[0]).z, tight.d.second,
        pushed.a[2].x, pushed.a[one].y, pushed.b,
    };
    for (int i = 0; i < found.length(); i++) results.values[i] = found[i];
    results.count = results.values.length();
    results.truths = bvec2(false, results.truths.y);
    results.rows = mat3x2(padded.h[0][0], padded.h[0][1], padded.j);
    results.rows[one] = vec2(-1, -2);
    results.rows[2][one] = -3.0;
    results.columns = padded.h[1];
    results.pairs = padded.d;
    results.points = tight.b;
}
