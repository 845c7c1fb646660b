// Every line that starts with CHECK or CLOSE must run once, and hold.
// V(x) is x. With AT_RUN_TIME the compiler cannot know that, so the device computes what is otherwise folded.

layout(binding = 0) buffer Report { uint failed_line, checks, zero; } report;

void check(bool holds, int line) {
    report.checks++;
    if (!holds && report.failed_line == 0u) report.failed_line = uint(line);
}

#define CHECK(condition) check(condition, __LINE__)
#define CLOSE(a, b) check(distance(a, b) < 1e-3, __LINE__)

#define HIDE(T) T hide(T x) { return report.zero == 0u ? x : T(0); }
#define HIDE_ALL(S, V2, V3, V4) HIDE(S) HIDE(V2) HIDE(V3) HIDE(V4)
HIDE_ALL(float, vec2, vec3, vec4)
HIDE_ALL(int, ivec2, ivec3, ivec4)
HIDE_ALL(uint, uvec2, uvec3, uvec4)
HIDE_ALL(bool, bvec2, bvec3, bvec4)
HIDE_ALL(double, dvec2, dvec3, dvec4)
HIDE_ALL(mat2, mat3, mat2x3, mat3x2)

#if AT_RUN_TIME
#define V(x) hide(x)
#else
#define V(x) (x)
#endif
