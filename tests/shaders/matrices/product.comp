#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_shader_subgroup_basic : require

// One subgroup of lavapipe computes -(2 (a b + 1) + 3) / 2 and a + a, for matrices of 8 by 8.
layout(local_size_x = 8) in;
layout(constant_id = 0) const uint N = 8;
layout(binding = 0) buffer Data { float a[64], b[64], product[64], doubled[]; };
shared float16_t halves[128];

#define MATRIX(component, use) coopmat<component, gl_ScopeSubgroup, N, N, gl_MatrixUse##use>
#define SUM MATRIX(float, Accumulator)

void add_to_each(inout SUM matrix, float amount) {
    for (int i = 0; i < matrix.length(); i++) matrix[i] += amount;
}

SUM negated_if(bool negates, SUM matrix) {
    if (!negates) return matrix;
    return -matrix;
}

void main() {
    for (uint i = gl_LocalInvocationIndex; i < 64; i += gl_WorkGroupSize.x) {
        halves[i] = float16_t(a[i]);
        halves[64 + i] = float16_t(b[i]);
    }
    barrier();
    MATRIX(float16_t, A) left;
    MATRIX(float16_t, B) right;
    coopMatLoad(left, halves, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(right, halves, 64, 8, gl_CooperativeMatrixLayoutColumnMajor);
    SUM sums[2] = { SUM(0), SUM(1) };
    sums[0] += 2 * coopMatMulAdd(left, right, sums[1]);
    add_to_each(sums[0], 3);
    SUM divisor = a[0] < 1000 ? SUM(2) : sums[1];
    coopMatStore(negated_if(a[0] < 1000, sums[0]) / divisor, product, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
    MATRIX(float16_t, Accumulator) narrow;
    coopMatLoad(narrow, halves, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
    coopMatStore(SUM(narrow + narrow), doubled, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
}
