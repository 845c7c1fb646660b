//! Atomics, scopes and Vulkan's memory model.

use seedance::{Source, VulkanVersion};
use seedance_tests::{compile, compiler};
use seedance_vulkan::{Format, Image, Resource, Resources, Shape};

use super::{checks_itself, compiled, features, refuses};

#[test]
fn atomics_give_what_memory_held() {
    let texels = Image::new(Format::R32Uint, Shape::D2 { width: 1, height: 1 }, &[0_u32]);
    let resources = Resources::new().bind((0, 1), Resource::storage_buffer(&[0_u32; 4]));
    checks_itself("atomics.comp", resources.bind((0, 2), Resource::StorageImage(texels)));
}

#[test]
fn accesses_carry_the_coherence_of_their_variables() {
    for shader in compiled("atomics.comp", VulkanVersion::V1_2) {
        let assembly = shader.assembly();
        for operand in ["MakePointerAvailable", "MakePointerVisible", "MakeTexelAvailable", "MakeTexelVisible"] {
            assert!(assembly.contains(operand), "{operand}: {assembly}");
        }
        for feature in ["vulkanMemoryModelDeviceScope", "shaderBufferInt64Atomics", "shaderBufferFloat32AtomicMinMax"] {
            assert!(features(&shader).contains(&feature), "{feature}");
        }
    }
}

#[test]
fn vectors_of_halves_need_only_their_own_feature() {
    let text = "#version 450
        #extension GL_NV_shader_atomic_fp16_vector : require
        #extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
        layout(binding = 0, rg16f) uniform image2D sums;
        shared f16vec2 greatest;
        void main() { atomicMax(greatest, imageAtomicAdd(sums, ivec2(0), f16vec2(1))); }";
    let shader = compile(&compiler(), "halves.comp", text);
    assert_eq!(features(&shader), ["shaderFloat16", "shaderFloat16VectorAtomics"]);
}

#[test]
fn misuse_is_explained() {
    for (statement, expected) in [
        ("atomicAdd(f, 1.0);", "#extension GL_EXT_shader_atomic_float :"),
        ("atomicMin(f, 1.0);", "#extension GL_EXT_shader_atomic_float2"),
        ("atomicLoad(i, i, 0, 0);", "must be constants"),
        ("atomicLoad(i, 9, 0, 0);", "gl_Scope"),
        ("atomicLoad(i, 1, gl_StorageSemanticsBuffer, gl_SemanticsRelease);", "cannot have these semantics"),
        ("atomicAdd(i, 1, 1, gl_SemanticsAcquire, gl_StorageSemanticsBuffer);", "gl_StorageSemantics"),
        ("atomicAdd(i, 1, 1, 0, gl_SemanticsMakeVisible);", "only an acquire"),
        ("memoryBarrier(1, 0, gl_SemanticsAcquire);", "must say which"),
        ("controlBarrier(gl_ScopeDevice, 1, 0, 0);", "a workgroup or a subgroup"),
    ] {
        let text = format!("layout(binding = 0) buffer B {{ int i; float f; }}; void main() {{ {statement} }}");
        refuses(&["KHR_memory_scope_semantics"], &text, expected);
    }
    refuses(&["EXT_shared_memory_block"], "shared B { int a; }; shared int b; void main() {}", "in a block too");
}

#[test]
fn the_memory_model_asks_for_the_target_that_has_it() {
    for text in [
        "#pragma use_vulkan_memory_model\nvoid main() {}",
        "void main() { memoryBarrier(gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_SemanticsAcquire); }",
        "shared int i; void main() { atomicAdd(i, 1, gl_ScopeWorkgroup, 0, gl_SemanticsVolatile); }",
    ] {
        let text = format!("#version 450\n#extension GL_KHR_memory_scope_semantics : require\n{text}");
        let error = compiler().compile(&Source::text("model.comp", text.as_str())).expect_err(&text).to_string();
        assert!(error.contains("memory model needs SPIR-V 1.3") && error.contains("--target-env=vulkan1.1"), "{error}");
        compile(&compiler().target_env(VulkanVersion::V1_1), "model.comp", &text);
    }
}
