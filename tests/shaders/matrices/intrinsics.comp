#version 460
#extension GL_EXT_spirv_intrinsics : require
#include "../types/expect.glsl"

#define GL_EXAMPLE_header 1
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4466], 4461, 32);
spirv_decorate(11, 24) in uvec3 gl_Groups;
spirv_storage_class(4) int counter;

spirv_instruction(id = 138) int remainder(int a, int b);
spirv_instruction(id = 81) float lane(vec3 vector, spirv_literal int index);
spirv_instruction(set = "GLSL.std.450", id = 35) float split(float x, spirv_by_reference float whole);
spirv_instruction(id = 62) void put(spirv_by_reference int place, int value);
spirv_instruction(id = 232) int increment(spirv_by_reference int place, uint scope, uint semantics);

#define Pair spirv_type(id = 28, float, spirv_id 2)
spirv_instruction(id = 80) Pair pair(float a, float b);
spirv_instruction(id = 81) float element(Pair both, spirv_literal uint index);

void swap(Pair both) { both = pair(element(both, 1), element(both, 0)); }
void double_it(spirv_by_reference float x) { x *= 2; }

void main() {
    spirv_decorate(0) vec2 parts = vec2(0);
    EXPECT(remainder(-7, 3) == -1);
    EXPECT(lane(vec3(1, 2, 3), 2) == 3);
    EXPECT(split(2.5, parts.y) == 0.5 && parts.y == 2);
    double_it(parts.y);
    EXPECT(parts.y == 4);
    counter = 1;
    put(counter, 5);
    EXPECT(increment(counter, 2, 0) == 5 && counter == 6);
    Pair both = pair(1, 2);
    swap(both);
    EXPECT(element(both, 0) == 2);
    EXPECT(gl_Groups.x == 1);
}
