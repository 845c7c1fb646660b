//! Gradients that do not exist, or that are always zero.

use seedance::{Diagnostic, Optimization, Source, VulkanVersion};
use seedance_tests::compiler;

use super::{HEADER, compute, only_diagnostic};

#[track_caller]
fn diagnose(declarations: &str, main: &str) -> Diagnostic {
    only_diagnostic("test.comp", &compute(declarations, main))
}

#[track_caller]
fn expect_refusal(error: &Diagnostic, reason: &str) {
    assert_eq!(error.code(), "E0770", "{error}");
    assert!(error.message().contains(reason) && error.help().any(|help| help.contains("no_grad")), "{error}");
}

#[test]
fn a_variable_that_cannot_be_followed_is_an_error_that_suggests_a_copy() {
    for main in [
        "float x = given.x; put(gradient(x, x + 1.0));",
        "vec2 x = given.xy; put(gradient(x.x, x.x));",
        "const float x = 2.0; put(gradient(x, x));",
        "float x; x = given.x; put(gradient(x, x));",
        "float x = given.x, y = x; x += 1.0; put(gradient(y, x));",
        "float x = given.x; put(gradient(x, x)); x = 0.0;",
        "float x = given.x; change(x); put(gradient(x, x));",
        "put(gradient(given.x, given));",
        "put(gradient(global, global));",
        "switch (int(given.x)) { case 0: float x = given.y; case 1: put(gradient(x * x, x)); }",
    ] {
        let error = diagnose("float global = 1.0; void change(inout float x) { x = 1.0; }", main);
        assert!(error.code().starts_with('E') && error.to_string().contains("copy"), "{main}\n{error}");
    }
}

#[test]
fn bit_casts_and_packing_have_no_derivative() {
    for (y, reason) in [
        ("uintBitsToFloat(floatBitsToUint(x) + 1u)", "a bit cast"),
        ("x + float(floatBitsToInt(x) >> 23)", "a bit cast"),
        ("unpackHalf2x16(packHalf2x16(vec2(x))).x", "packing"),
        ("x * float(packUnorm4x8(vec4(x)))", "packing"),
    ] {
        expect_refusal(&diagnose("", &format!("float x = given.x; put(gradient({y}, x));")), reason);
    }
}

#[test]
fn memory_that_other_invocations_see_has_no_derivative() {
    let declarations = "shared float tile[2]; layout(binding = 1, r32f) uniform image2D picture;
        layout(binding = 2) buffer Floats { float floats[]; }; layout(binding = 2) buffer Vectors { vec2 vectors[]; };
        void save(float value) { tile[0] = value; } float restore() { return tile[0]; }";
    for round_trip in [
        "tile[0] = x; y = tile[0];",
        "tile[gl_LocalInvocationIndex] = x; barrier(); y = tile[1];",
        "given.y = x; y = given.y;",
        "mask_if(x > 0.0, x, tile[0]); y = tile[0];",
        "save(x); y = restore();",
        "for (int i = 0; i < 2; i++) { y += tile[0]; tile[0] = x; }",
        "imageStore(picture, ivec2(0), vec4(x)); y = imageLoad(picture, ivec2(0)).x;",
        "floats[2] = x; y = vectors[1].x;",
    ] {
        let main = format!("float x = given.x, y = 0.0; {round_trip} put(gradient(x + y, x));");
        expect_refusal(&diagnose(declarations, &main), "memory that other invocations see");
    }
}

#[test]
fn a_subgroup_operation_has_no_derivative() {
    let extension = "#extension GL_KHR_shader_subgroup_arithmetic : require\n";
    let compile = |y: &str| {
        let text = compute("", &format!("float x = given.x; put(gradient({y}, x));"));
        let source = Source::text("test.comp", text.replace(HEADER, &format!("{HEADER}{extension}")));
        compiler().target_env(VulkanVersion::V1_1).compile(&source)
    };
    expect_refusal(&compile("x * subgroupAdd(x)").unwrap_err().diagnostics()[0], "subgroup");
    compile("x * no_grad(subgroupAdd(x)) + x * subgroupAdd(given.y)").unwrap();
}

#[test]
fn a_level_query_and_an_interpolation_offset_have_no_derivative() {
    for (y, reason) in [("textureQueryLod(map, x).y", "level-of-detail"), ("interpolateAtOffset(uv, x).x", "offset")] {
        let text = format!(
            "{HEADER}layout(binding = 0) uniform sampler2D map; layout(location = 0) in vec2 uv;
            layout(location = 0) out vec2 color; void main() {{ vec2 x = uv; color = gradient({y}, x); }}"
        );
        expect_refusal(&only_diagnostic("test.frag", &text), reason);
    }
}

#[test]
fn the_error_shows_the_path() {
    let declarations = "float kept;
        float hash(float seed) { return float(floatBitsToUint(seed) * 747796405u); }
        float noise(float at) { return hash(at) * 0.5; }";
    let main = "float x = given.x;
        kept = 2.0 * x;
        float y = noise(kept);
        put(gradient(y, x));";
    let (error, text) = (diagnose(declarations, main), compute(declarations, main));
    let quote = |label: seedance::Label<'_>| format!("{}: {}", &text[label.location().bytes()], label.message());
    let expected = [
        "floatBitsToUint(seed): this has no derivative",
        "x: `x` gets its value here",
        "kept = 2.0 * x: it is stored here",
        "kept: it is read back here",
        "noise(kept): it passes through `noise`",
        "gradient(y, x): and reaches this gradient",
    ];
    assert_eq!(error.labels().map(quote).collect::<Vec<_>>(), expected);
    let optimized = compiler().optimization(Optimization::Speed).compile(&Source::text("test.comp", text.as_str()));
    assert_eq!(optimized.unwrap_err().diagnostics()[0].to_string(), error.to_string());
}

#[test]
fn a_gradient_that_cannot_be_other_than_zero_is_a_warning() {
    for y in ["given.x", "1.0", "floor(x)", "float(int(x))", "no_grad(x)", "x > 0.0 ? 1.0 : 2.0", "second(x, 1.0)"] {
        let main = format!("float x = given.x; put(gradient({y}, x));");
        assert_eq!(diagnose("float second(float a, float b) { return b; }", &main).code(), "W0770", "{y}");
    }
    let warning = diagnose("", "vec3 p = given.xyz, d = p, a, b; grad_light(given.w, p, d, a, b); put(a + b);");
    assert!(warning.code() == "W0770" && warning.to_string().contains("`p` or `d`"), "{warning}");
}

#[test]
fn a_gradient_that_feeds_itself_is_an_error() {
    let main = "float x = given.x, y = x; for (int i = 0; i < int(given.y); i++) y -= gradient(y * y, x); put(y);";
    assert_eq!(diagnose("", main).code(), "E0771");
}

#[test]
fn code_that_grows_exponentially_is_an_error() {
    let nest = (0..40).fold("exp(sin(x) / cos(x * x))".to_owned(), |y, _| format!("gradient({y}, x)"));
    assert_eq!(diagnose("", &format!("float x = given.x; put({nest});")).code(), "E0772");
}
