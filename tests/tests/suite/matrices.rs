//! Cooperative matrices, quantized numbers and SPIR-V intrinsics.

use std::fs;

use seedance::{Shader, Source, VulkanVersion};
use seedance_tests::{PLAIN_AND_OPTIMIZED, compiler, dispatch, on_newer_lavapipe, repository_file};

fn source(name: &str) -> (Source, String) {
    let path = repository_file("tests/shaders/matrices").join(name);
    (Source::file(&path), fs::read_to_string(path).unwrap())
}

/// Without and with optimisation.
fn compiled(name: &str) -> [Shader; 2] {
    PLAIN_AND_OPTIMIZED.map(|optimization| {
        let shader = compiler().target_env(VulkanVersion::V1_3).optimization(optimization).compile(&source(name).0);
        shader.unwrap_or_else(|error| panic!("{error}"))
    })
}

fn checks_itself(name: &str) {
    let checks = source(name).1.matches("EXPECT(").count() as u32;
    for shader in compiled(name) {
        assert_eq!(dispatch(&shader, &[0_u32; 3])[..2], [0, checks], "the line that failed, and the checks that ran");
    }
}

#[track_caller]
fn needs(name: &str, features: &[&str]) {
    for shader in compiled(name) {
        let found = &shader.reflection().requirements.features;
        assert!(features.iter().all(|&feature| found.iter().any(|it| it == feature)), "{found:?}");
    }
}

#[track_caller]
fn refuses(target: VulkanVersion, text: &str, expected: &str) {
    let source = Source::text("refused.comp", format!("#version 460\n{text}"));
    let error = compiler().target_env(target).compile(&source).expect_err(text).to_string();
    assert!(error.contains(expected) && !error.contains("internal"), "{error}");
}

#[test]
fn matrices_multiply() {
    on_newer_lavapipe(|| {
        let (a, b) = (|i: usize| (i * 7 % 11) as f32 - 5.0, |i: usize| (i * 5 % 13) as f32 - 6.0);
        let data: Vec<_> = (0..64).map(a).chain((0..64).map(b)).chain([0.0; 128]).collect();
        let product = |i: usize| (0..8).map(|k| a(i / 8 * 8 + k) * b(i % 8 * 8 + k)).sum::<f32>();
        let expected = (0..64).map(|i| -(2.0 * (product(i) + 1.0) + 3.0) / 2.0).chain((0..64).map(|i| 2.0 * a(i)));
        let expected: Vec<_> = expected.collect();
        compiled("product.comp").iter().for_each(|shader| assert_eq!(dispatch(shader, &data)[128..], expected));
    });
}

#[test]
fn functions_as_operands_see_globals_and_keep_their_parameters() {
    on_newer_lavapipe(|| {
        let data: Vec<_> = (0..65).map(|i| i as f32).collect();
        let expected: Vec<_> = (0..64).map(|i| (i / 8 * 8 + 7) as f32 + 64.0 + (i % 8 * 100) as f32).collect();
        compiled("callbacks.comp").iter().for_each(|shader| assert_eq!(dispatch(shader, &data)[..64], expected));
    });
}

#[test]
fn integer_dot_products_give_the_right_values() {
    on_newer_lavapipe(|| checks_itself("dots.comp"));
}

#[test]
fn intrinsics_do_what_their_numbers_say() {
    on_newer_lavapipe(|| checks_itself("intrinsics.comp"));
}

#[test]
fn reflection_names_the_features() {
    needs("product.comp", &["cooperativeMatrix", "vulkanMemoryModel"]);
    needs("dots.comp", &["shaderIntegerDotProduct"]);
    needs("small_floats.comp", &["shaderBFloat16Type", "shaderBFloat16DotProduct", "shaderFloat8"]);
    needs("tensors.comp", &["cooperativeMatrixBlockLoads", "cooperativeMatrixConversions"]);
    needs("tensors.comp", &["cooperativeMatrixReductions", "cooperativeMatrixTensorAddressing"]);
}

#[test]
fn the_text_of_the_ir_reads_back() {
    for name in ["product.comp", "tensors.comp", "small_floats.comp", "intrinsics.comp"] {
        let text = compiler().target_env(VulkanVersion::V1_3).ir(&source(name).0).unwrap().text().to_owned();
        let module = seedance_ir::text::parse(&text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
        seedance_ir::verify(&module).unwrap();
        assert_eq!(seedance_ir::text::print(&module), text);
    }
}

#[test]
fn exactly_the_marked_lines_are_reported() {
    let (source, text) = source("refused.comp");
    let marked = (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, line.split_once("//~ ")?.1)));
    let error = compiler().target_env(VulkanVersion::V1_3).compile(&source).unwrap_err();
    let found = error.diagnostics().iter().map(|found| (found.location().unwrap().line(), found.code()));
    assert!(found.eq(marked), "{error}");
}

#[test]
fn what_is_missing_is_named() {
    let (matrix, line) =
        ("coopmat<float, 3, 8, 8, 0> m; void main() {}", "#extension GL_KHR_cooperative_matrix : require");
    refuses(VulkanVersion::V1_3, matrix, line);
    refuses(VulkanVersion::V1_0, &format!("{line}\n{matrix}"), "--target-env=vulkan1.1");
    refuses(VulkanVersion::V1_3, "void main() { dotPacked4x8EXT(1, 1); }", "GL_EXT_integer_dot_product");
    refuses(VulkanVersion::V1_3, "void main() { bfloat16_t x; }", "GL_EXT_bfloat16");
    refuses(VulkanVersion::V1_3, "spirv_instruction(id = 1) float f(); void main() {}", "GL_EXT_spirv_intrinsics");
}

#[test]
fn a_wrong_intrinsic_is_the_shader_s_mistake() {
    let text = "#extension GL_EXT_spirv_intrinsics : require
        spirv_instruction(id = 5056) uvec2 clock(int scope);
        void main() { clock(1); }";
    refuses(VulkanVersion::V1_2, text, "E0006");
}
