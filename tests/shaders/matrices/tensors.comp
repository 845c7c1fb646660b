#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_NV_cooperative_matrix2 : require
#extension GL_EXT_buffer_reference : require

layout(local_size_x_id = 1) in;
layout(constant_id = 0) const uint CLAMP = gl_CooperativeMatrixClampModeConstantNV;
layout(binding = 0) buffer Data { float16_t data[]; };
layout(buffer_reference, buffer_reference_align = 2) buffer Block { float16_t scale; int8_t steps[32]; };

#define MATRIX(component, use) coopmat<component, gl_ScopeWorkgroup, 32, 32, gl_MatrixUse##use>

float bias;

float16_t decode(const in Block block, const in uint which[2], const in uint inside[2]) {
    return block.scale * float16_t(block.steps[inside[1]]);
}

// The optimizer must leave the signatures of these alone, and must see that one reads `bias`.
float constant(const in float a, const in float b) { return 1; }
float biased(const in uint row, const in uint column, const in float element, const in float other, const in uint n) {
    return other + bias;
}

void main() {
    bias = float(data[0]);
    tensorLayoutNV<2, CLAMP> tensor = createTensorLayoutNV(2, CLAMP);
    tensor = setTensorLayoutDimensionNV(setTensorLayoutBlockSizeNV(tensor, 1, 32), 64, 64);
    tensorViewNV<2, false, 1, 0> swapped = createTensorViewNV(2, false, 1, 0);
    MATRIX(float16_t, A) a;
    coopMatLoadTensorNV(a, data, 0, sliceTensorLayoutNV(tensor, 0, 32, 0, 32), swapped, decode);
    MATRIX(float, Accumulator) sum = MATRIX(float, Accumulator)(constant(1, 2)), rows;
    MATRIX(float, B) transposed;
    coopMatReduceNV(rows, sum, gl_CooperativeMatrixReduceRowNV, constant);
    coopMatPerElementNV(sum, sum, biased, rows, 1);
    coopMatTransposeNV(transposed, sum);
    sum = coopMatMulAdd(a, MATRIX(float16_t, B)(sum) + MATRIX(float16_t, B)(transposed), sum);
    coopMatStoreTensorNV(sum, data, 0, createTensorLayoutNV(2), setTensorViewClipNV(swapped, 0, 8, 0, 8));
}
