//! `GL_SEEDANCE_lighting`, up to semantic tags.

mod diagnostics;
mod dt_sample;
mod flat;
mod gradients;
mod mask_if;
mod paths;
mod pixels;
mod random;
mod sync_grad;
mod textures;

use seedance::{Diagnostic, Shader, Source};
use seedance_tests::{DEVICE, PLAIN_AND_OPTIMIZED, compile, compiler};
use seedance_vulkan::{self as vulkan, Dispatch, Resource, Resources};

const HEADER: &str = "#version 460\n#extension GL_SEEDANCE_lighting : require\n";

/// Gives a compute shader the numbers [`GIVEN`], which the compiler cannot know, and `put` to report its results.
const HARNESS: &str = "
    layout(binding = 0) buffer Data { vec4 given; float count; float results[]; };
    void put(float value) { results[int(count++)] = value; }
    void put(vec2 value) { put(value.x); put(value.y); }
    void put(vec3 value) { put(value.xy); put(value.z); }
    void put(vec4 value) { put(value.xy); put(value.zw); }
";
const GIVEN: [f32; 4] = [2.0, 3.0, -1.0, 0.5];
const MOST_RESULTS: usize = 64;

/// A compute shader with the harness.
fn compute(declarations: &str, main: &str) -> String {
    format!("{HEADER}{HARNESS}{declarations}\nvoid main() {{\n{main}\n}}")
}

/// The shader without and with optimisation. It must give no warning.
#[track_caller]
fn both_ways(name: &str, text: &str) -> [Shader; 2] {
    PLAIN_AND_OPTIMIZED.map(|optimization| {
        let shader = compile(&compiler().optimization(optimization), name, text);
        assert_eq!(shader.warnings().first().map(Diagnostic::to_string), None);
        shader
    })
}

/// Runs one workgroup with `data` at binding 0, and returns what that holds afterwards.
fn dispatch_with(shader: &Shader, data: &[f32], resources: Resources) -> Vec<f32> {
    let resources = resources.bind((0, 0), Resource::storage_buffer(data));
    let output = DEVICE.run(&Dispatch::new(vulkan::Shader::new(shader.words())), &resources);
    output.unwrap_or_else(|error| panic!("{error}")).read((0, 0)).expect("the buffer is bound")
}

/// What a shader with the harness puts.
fn results(shader: &Shader, resources: &Resources) -> Vec<f32> {
    let data = dispatch_with(shader, &[&GIVEN[..], &[0.0; 1 + MOST_RESULTS]].concat(), resources.clone());
    data[GIVEN.len() + 1..][..data[GIVEN.len()] as usize].into()
}

#[track_caller]
fn assert_close(actual: &[f32], expected: &[f32]) {
    let is_close = |(actual, expected): (&f32, &f32)| (actual - expected).abs() <= 1e-3 * (1.0 + expected.abs());
    assert!(
        actual.len() == expected.len() && actual.iter().zip(expected).all(is_close),
        "{actual:?}, not {expected:?}"
    );
}

#[track_caller]
fn expect_with(resources: &Resources, declarations: &str, main: &str, expected: &[f32]) {
    for shader in both_ways("test.comp", &compute(declarations, main)) {
        assert_close(&results(&shader, resources), expected);
    }
}

#[track_caller]
fn expect(declarations: &str, main: &str, expected: &[f32]) {
    expect_with(&Resources::new(), declarations, main, expected);
}

/// The one error or warning of a shader.
#[track_caller]
fn only_diagnostic(name: &str, text: &str) -> Diagnostic {
    let all = match compiler().compile(&Source::text(name, text)) {
        Ok(shader) => shader.warnings().to_vec(),
        Err(error) => error.diagnostics().to_vec(),
    };
    let [diagnostic] = &all[..] else {
        panic!("{text}\ngives {:#?}", all.iter().map(Diagnostic::message).collect::<Vec<_>>())
    };
    diagnostic.clone()
}

/// How many of the shader's instructions are `opcode`.
fn count(shader: &Shader, opcode: &str) -> usize {
    shader.assembly().split_whitespace().filter(|&word| word == opcode).count()
}

#[test]
fn the_extension_defines_its_macro() {
    for behaviour in ["require", "enable"] {
        let main = "#ifdef GL_SEEDANCE_lighting\nfloat x = given.x; put(gradient(x * x, x));\n#endif";
        let shader = compile(&compiler(), "test.comp", &compute("", main).replace("require", behaviour));
        assert_close(&results(&shader, &Resources::new()), &[4.0]);
    }
}

#[test]
fn without_the_extension_its_names_are_the_users() {
    let text = compute(
        "float gradient(float a, float b) { return a - b; } struct grad_light { float no_grad; };",
        "float mask_if = 7.0, dt_sample = gradient(mask_if, given.x); put(grad_light(dt_sample).no_grad);",
    );
    let shader = compile(&compiler(), "test.comp", &text.replace(HEADER, "#version 460\n"));
    assert_close(&results(&shader, &Resources::new()), &[5.0]);
}

#[test]
fn the_operations_show_in_the_ir() {
    let main = "vec3 p = given.xyz, d = given.wzy, by_p, by_d;
        float t = dt_sample(given.x, 1.0);
        mask_if(t > 2.5, 0.0, t);
        grad_light(dot(p, d) * no_grad(p.x), p, d, by_p, by_d);
        put(by_p + by_d + gradient(t * p.x, p));";
    let ir = compiler().ir(&Source::text("test.comp", compute("", main))).unwrap();
    for operation in ["mask_if", "dt_sample", "gradient", "grad_light", "no_grad", "sync_grad"] {
        assert!(ir.text().contains(&format!("= {operation} ")), "no {operation} in\n{}", ir.text());
    }
}
