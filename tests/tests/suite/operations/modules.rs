//! What the shaders of `tests/shaders/operations` compile to, for features that the test devices lack.
//!
//! The lines that start with `//=` list all the capabilities, device features and device extensions that the module
//! needs. What follows `//>`, between commas, must be in its assembly.

use std::collections::BTreeSet;

use seedance::{Source, VulkanVersion};
use seedance_tests::{PLAIN_AND_OPTIMIZED, compile, compiler};

use crate::language::shaders_in;

#[test]
fn each_module_has_its_instructions_and_needs_no_more_than_they_do() {
    for (path, text) in shaders_in("operations") {
        let after = |mark| text.lines().filter_map(move |line| Some(line.split_once(mark)?.1));
        let needs: BTreeSet<_> = after("//=").flat_map(str::split_whitespace).chain(["Shader"]).collect();
        for optimization in PLAIN_AND_OPTIMIZED {
            let compiler = compiler().target_env(VulkanVersion::V1_2).optimization(optimization);
            let shader = compiler.compile(&Source::file(&path)).unwrap_or_else(|error| panic!("{error}"));
            let (assembly, requirements) = (shader.assembly(), &shader.reflection().requirements);
            let capabilities = assembly.lines().filter_map(|line| line.trim().strip_prefix("OpCapability "));
            let of_device = requirements.features.iter().chain(&requirements.extensions).map(String::as_str);
            assert_eq!(capabilities.chain(of_device).collect::<BTreeSet<_>>(), needs, "{}", path.display());
            for expected in after("//> ").flat_map(|list| list.split(", ")) {
                assert!(assembly.contains(expected), "{} has no {expected}:\n{assembly}", path.display());
            }
            assert_eq!(shader.warnings().len(), 0, "{}", path.display());
        }
    }
}

#[test]
fn errors_give_the_line_or_the_flag_to_add() {
    let help = |text: &str| {
        let error = compiler().compile(&Source::text("a.comp", format!("#version 450\n{text}"))).unwrap_err();
        error.errors().flat_map(|error| error.help()).collect::<Vec<_>>().join("\n")
    };
    let (line, body) = ("#extension GL_KHR_shader_subgroup_vote : require", "void main() { subgroupAny(true); }");
    assert_eq!(help(body), format!("add `{line}`"));
    assert!(help(&format!("{line}\n{body}")).contains("`--target-env=vulkan1.1`"));
    assert!(
        help(&format!("{line}\nuint size = gl_SubgroupSize; void main() {{}}")).contains("`--target-env=vulkan1.1`")
    );
    assert!(help("float x; void main() { dFdx(x); }").contains("GL_KHR_compute_shader_derivatives"));
}

#[test]
fn an_extension_that_became_core_is_not_declared() {
    let text = "#version 450
        #extension GL_EXT_terminate_invocation : require
        #extension GL_EXT_demote_to_helper_invocation : require
        #extension GL_EXT_debug_printf : require
        void main() { demote; debugPrintfEXT(\"\"); terminateInvocation; }";
    for (target, count) in [(VulkanVersion::V1_0, 3), (VulkanVersion::V1_3, 0)] {
        let assembly = compile(&compiler().target_env(target), "ends.frag", text).assembly();
        assert_eq!(assembly.matches("OpExtension").count(), count, "{assembly}");
        assert!(assembly.contains("OpTerminateInvocation") && !assembly.contains("OpKill"), "{assembly}");
    }
}

#[test]
fn a_gradient_through_an_operation_of_an_extension_is_refused_by_name() {
    let text = "#version 450
        #extension GL_SEEDANCE_lighting : require
        #extension GL_KHR_shader_subgroup_arithmetic : require
        layout(binding = 0) buffer Data { float given, slope; };
        void main() {
            float x = given;
            float y = THROUGH;
            slope = gradient(y, x);
        }";
    let with = |through| compiler().target_env(VulkanVersion::V1_1).define("THROUGH", through);
    let error = with("subgroupAdd(x)").compile(&Source::text("slope.comp", text)).unwrap_err();
    assert!(error.to_string().contains("a subgroup operation"), "{error}");
    compile(&with("x * subgroupAdd(2.0)"), "slope.comp", text);
}

#[test]
fn a_residency_code_is_never_relaxed() {
    let text = "#version 450
        #extension GL_ARB_sparse_texture2 : require
        layout(binding = 0) uniform mediump sampler2D map;
        layout(location = 0) out vec4 color;
        void main() { if (!sparseTexelsResidentARB(sparseTextureARB(map, gl_FragCoord.xy, color))) discard; }";
    let assembly = compile(&compiler(), "relaxed.frag", text).assembly();
    let code =
        assembly.lines().find(|line| line.contains("OpImageSparseTexelsResident")).unwrap().split(' ').next_back();
    assert!(!assembly.contains(&format!("{} RelaxedPrecision", code.unwrap())), "{assembly}");
}
