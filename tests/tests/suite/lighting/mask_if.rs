use seedance::{SpirvVersion, VulkanVersion};
use seedance_tests::{compile, compiler};

use super::{HEADER, both_ways, compute, count, expect, only_diagnostic};

const RECORD: &str = "struct Record { float a; int n[2]; mat2 m; bool b; };";

#[test]
fn a_bool_chooses_a_whole_value_of_any_type() {
    let main = "float kept = 1.0, replaced = 1.0;
        mask_if(given.x < 0.0, 5.0, kept);
        mask_if(given.x > 0.0, 5.0, replaced);
        Record record = Record(1.0, int[](2, 3), mat2(4.0), false);
        mask_if(given.x > 0.0, Record(5.0, int[](6, 7), mat2(8.0), true), record);
        mask_if(given.x < 0.0, int[](0, 0), record.n);
        put(vec2(kept, replaced));
        put(vec4(record.a, record.n[1], record.m[1][1], record.b));";
    expect(RECORD, main, &[1.0, 5.0, 5.0, 7.0, 8.0, 1.0]);
}

#[test]
fn a_long_array_is_chosen_whole() {
    let main = "float x = given.x, kept[100], replaced[100], source[100];
        for (int i = 0; i < 100; i++) { kept[i] = replaced[i] = i; source[i] = i * x; }
        mask_if(x < 0.0, source, kept);
        mask_if(x > 0.0, source, replaced);
        put(vec3(kept[99], replaced[99], gradient(kept[50] + replaced[99], x)));";
    expect("", main, &[99.0, 198.0, 99.0]);
}

#[test]
fn a_vector_of_bools_chooses_lanes() {
    let main = "bvec4 mask = greaterThan(given, vec4(1.0));
        vec4 floats = vec4(9.0); ivec3 ints = ivec3(9); uvec2 uints = uvec2(9); bvec2 bools = bvec2(false);
        mask_if(mask, given, floats);
        mask_if(mask.zyx, ivec3(1, 2, 3), ints);
        mask_if(mask.xz, uvec2(1, 2), uints.yx);
        mask_if(mask.wx, bvec2(true), bools);
        put(floats); put(vec3(ints)); put(vec4(uints, bools));";
    expect("", main, &[2.0, 3.0, 9.0, 9.0, 9.0, 2.0, 3.0, 9.0, 1.0, 0.0, 1.0]);
}

#[test]
fn every_argument_is_evaluated_once_from_left_to_right() {
    let main = "float list[4] = float[](0.0, 0.0, 0.0, 0.0);
        mask_if(note(1) < 0, float(note(2)), list[note(3)]);
        mask_if(note(4) < 0, float(note(5)), tile[note(6)]);";
    expect("shared float tile[8]; int note(int n) { put(n); return n; }", main, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
}

#[test]
fn a_nan_that_is_not_chosen_goes_nowhere() {
    let main = "vec2 value = vec2(7.0), source = vec2(given.x, uintBitsToFloat(0x7FC00000u + uint(given.x)));
        mask_if(greaterThan(given.xz, vec2(0.0)), source, value);
        put(value);";
    expect("", main, &[2.0, 7.0]);
}

#[test]
fn on_memory_of_its_own_it_leaves_no_branch() {
    let declarations = format!("{RECORD} float own; layout(constant_id = 0) const int COUNT = 3;");
    let main = "Record record = Record(given.x, int[](2, 3), mat2(4.0), false);
        vec4 lanes = given.wzyx;
        float list[2] = float[](1.0, 2.0);
        mask_if(given.y > 0.0, Record(given.z, int[](6, 7), mat2(given), true), record);
        mask_if(lessThan(given, vec4(1.0)), given, lanes);
        mask_if(given.z > 0.0, given.x, list[int(given.w)]);
        mask_if(given.w > 0.0, given.x, own);
        float many[100], others[100], some[COUNT], more[COUNT];
        many[int(given.x)] = others[int(given.y)] = some[int(given.x)] = more[int(given.w)] = given.z;
        mask_if(given.x > 0.0, others, many);
        mask_if(given.y > 0.0, more, some);
        put(many[3] + some[0]);
        put(lanes * record.a + record.m[0][1] + record.n[0] + list[0] + own);";
    let text = compute(&declarations, main);
    let versions = [(VulkanVersion::V1_0, SpirvVersion::V1_0), (VulkanVersion::V1_2, SpirvVersion::V1_5)];
    let others =
        versions.map(|(vulkan, spirv)| compile(&compiler().target_env(vulkan).spirv_version(spirv), "a.comp", &text));
    for shader in both_ways("test.comp", &text).iter().chain(&others) {
        assert_eq!(count(shader, "OpBranchConditional") + count(shader, "OpSwitch"), 0);
        assert_ne!(count(shader, "OpSelect"), 0);
    }
}

/// All invocations aim at the same places at once. Were a false lane to write back what it had read, it would undo
/// the one store that counts.
#[test]
fn a_false_lane_does_not_undo_the_store_of_another_invocation() {
    let declarations = "layout(local_size_x = 4) in; shared vec4 lanes; shared float wholes[4];";
    let main = "uint id = gl_LocalInvocationIndex;
        wholes[id] = 0.0;
        if (id == 0) lanes = vec4(0.0);
        barrier();
        bvec4 mine = equal(uvec4(0, 1, 2, 3), uvec4(id));
        mask_if(mine, vec4(id + 1), lanes);
        mask_if(mine.zx, vec2(id + 5), given.wy);
        for (uint i = 0; i < 4; i++) mask_if(i == id, float(id + 1), wholes[i]);
        memoryBarrierBuffer();
        barrier();
        if (id == 0) { put(lanes); put(vec4(wholes[0], wholes[1], wholes[2], wholes[3])); put(given); }";
    expect(declarations, main, &[1.0, 2.0, 3.0, 4.0, 1.0, 2.0, 3.0, 4.0, 2.0, 5.0, -1.0, 7.0]);
}

#[test]
fn a_false_lane_stores_nothing_to_an_output_of_tessellation_control() {
    let text = format!(
        "{HEADER}layout(vertices = 3) out; layout(location = 0) patch out vec2 edge;
        void main() {{ mask_if(equal(ivec2(0, 1), ivec2(gl_InvocationID)), vec2(1.0), edge); }}"
    );
    for shader in both_ways("test.tesc", &text) {
        assert_eq!(["OpBranchConditional", "OpStore", "OpSelect"].map(|opcode| count(&shader, opcode)), [2, 2, 0]);
    }
}

#[test]
fn arguments_that_do_not_fit_are_errors() {
    let declarations = "layout(binding = 1) uniform sampler2D maps[2];";
    for call in ["mask_if(bvec2(true), vec3(1.0), v)", "mask_if(true, maps[0], maps[1])", "mask_if(true, v, v + 1.0)"] {
        let error = only_diagnostic("test.comp", &compute(declarations, &format!("vec3 v = given.xyz; {call};")));
        assert!(error.code().starts_with('E') && !error.message().contains("internal"), "{error}");
    }
}
