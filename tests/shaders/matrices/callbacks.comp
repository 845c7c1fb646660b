#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix2 : require

// Each element becomes the greatest of its row, plus `extra`, plus 100 for each column before it.
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { float data[64], extra; };

float bias;

float greater(const in float a, const in float b) { return max(a, b); }
float shifted(const in uint row, const in uint column, const in float unused, const in float greatest, const in uint step) {
    return greatest + bias + column * step;
}

void main() {
    bias = extra;
    coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> matrix, greatest;
    coopMatLoad(matrix, data, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
    coopMatReduceNV(greatest, matrix, gl_CooperativeMatrixReduceRowNV, greater);
    coopMatPerElementNV(matrix, matrix, shifted, greatest, 100);
    bias = 0;
    coopMatStore(matrix, data, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
}
