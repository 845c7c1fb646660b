#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_NV_cooperative_matrix2 : require
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_spirv_intrinsics : require

#define M(component, rows, use) coopmat<component, gl_ScopeSubgroup, rows, 8, use>
layout(binding = 0) readonly buffer Data { float data[]; };
layout(binding = 1) buffer Held { M(float, 8, 0) held; }; //~ E0506
shared M(float, 8, 0) visible; //~ E0506
M(bool, 8, 0) of_bools; //~ E0401
M(float, 8, 3) of_no_use; //~ E0411
tensorViewNV<2, false, 1, 1> repeated; //~ E0411
spirv_instruction(set = "GLSL.std.450") float unnumbered(); //~ E0580
spirv_instruction(id = 1) float has_a_body() { return 0; } //~ E0580
spirv_instruction(id = 81) float lane(vec2 vector, spirv_literal int index);
void plain(spirv_literal int index) {} //~ E0580
float unary(float x) { return x; }

void main() {
    M(float, 8, 0) a;
    M(float, 8, 1) b;
    M(float, 16, 2) c;
    float local[64];
    a + b; //~ E0402
    a == a; //~ E0402
    a = M(float, 8, 0)(b); //~ E0405
    coopMatMulAdd(a, b, c); //~ E0411
    coopMatMulAdd(a, b); //~ E0403
    coopMatLoad(a, local, 0, 8, 0); //~ E0411
    coopMatLoad(a, data, 0, 8, int(data[0])); //~ E0410
    coopMatStore(a, data, 0, 8, 0); //~ E0408
    coopMatReduceNV(c, c, gl_CooperativeMatrixReduceRowNV, unary); //~ E0411
    sliceTensorLayoutNV(createTensorLayoutNV(2), 0, 1); //~ E0403
    bfloat16_t(1) + bfloat16_t(1); //~ E0402
    bool(bfloat16_t(1)); //~ E0405
    lane(vec2(0), int(data[0])); //~ E0410
}
