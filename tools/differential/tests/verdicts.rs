//! Runs the tool on shaders whose kept "glslc" modules are ours, built from the same text with `THEIRS` defined.

use std::fs;
use std::process::Command;

use seedance::{Compiler, Source, Validation};

const HEADER: &str = "#version 450
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 color;
    layout(location = 1) out uint id;
    layout(binding = 0) uniform sampler2D picture;
    layout(push_constant) uniform Settings { float scale; };
    #ifdef THEIRS
    #define EITHER(theirs, ours) (theirs)
    #else
    #define EITHER(theirs, ours) (ours)
    #endif
";

/// Runs the tool on one file. Gives its exit status and the line of its verdict, which `same` has only in the totals.
fn verdict(name: &str, text: &str, flags: &[&str]) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    let compiler = Compiler::new().validation(Validation::Off).target_env(seedance::VulkanVersion::V1_2);
    let theirs = compiler.define("THEIRS", "1").compile(&Source::text(name, text)).unwrap();
    for kept in ["glslc-O0", "glslc-O"].map(|kept| folder.path().join(kept)) {
        fs::create_dir(&kept).unwrap();
        fs::write(kept.join(format!("{name}.spv")), theirs.to_bytes()).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_seedance-differential"));
    command.arg(folder.path()).arg("--modules").arg(folder.path()).args(["--seeds=1", "--size=16"]).args(flags);
    let output = command.output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let line = printed.lines().skip(1).find(|line| !line.is_empty());
    let line = line.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    (output.status.code(), line.split_whitespace().collect::<Vec<_>>().join(" "))
}

#[track_caller]
fn check(body: &str, status: i32, start: &str) {
    let (code, line) = verdict("a.frag", &format!("{HEADER} void main() {{ id = 7u; {body} }}"), &[]);
    assert!(code == Some(status) && line.starts_with(start), "{code:?}: {line}");
}

#[test]
fn rounding_errors_are_within_tolerance() {
    check("color = texture(picture, uv) * scale * EITHER(1.0, 1.0001);", 0, "1 same");
}

#[test]
fn one_value_everywhere_tells_nothing() {
    check("color = vec4(0.5);", 0, "blank");
}

#[test]
fn a_small_error_is_a_fault() {
    check("color = texture(picture, uv) * EITHER(1.0, 1.02);", 1, "fault a.frag: seedc -O");
}

#[test]
fn one_wrong_integer_in_a_second_output_is_a_fault() {
    let body = "color = uv.xyxy; id = gl_FragCoord.xy == vec2(3.5) ? EITHER(100000u, 100001u) : 0u;";
    check(body, 1, "fault a.frag: seedc -O: seed 0, 1 numbers differ; id[51] is [Integer(100001)]");
}

#[test]
fn a_wrong_number_in_a_buffer_is_a_fault() {
    let text = "#version 450
        layout(binding = 0) buffer Data { float items[]; };
        void main() {
        #ifndef THEIRS
            items[9] += 1.0;
        #endif
            items[0] = items[1];
        }";
    let (code, line) = verdict("a.comp", text, &[]);
    assert!(code == Some(1) && line.contains("Data[9]"), "{line}");
}

#[test]
fn a_hash_of_the_inputs_is_ill_conditioned() {
    check("color = vec4(fract(uv.x * EITHER(3e5, 3.000001e5)));", 0, "explained a.frag: ill-conditioned");
}

#[test]
fn a_hash_of_the_pixel_depends_on_rounding() {
    let body = "color = vec4(fract(sqrt(gl_FragCoord.x) * 1e5 * EITHER(1.0, 1.0000001)));";
    check(body, 0, "explained a.frag: rounding");
}

#[test]
fn a_variable_that_was_never_set_is_undefined() {
    let body = "float a[80]; a[int(scale)] = 0.5; color = vec4(EITHER(a[int(uv.x * 9.0) + 9] * 0.5 + 0.1, 0.35));";
    check(body, 0, "explained a.frag: uninitialized");
}

#[test]
fn an_alpha_that_was_never_set_excuses_no_color() {
    check("color.rgb = uv.xyx + EITHER(0.0, 0.1);", 1, "fault");
}

#[test]
fn a_root_of_a_negative_number_is_undefined() {
    check("color = vec4(sqrt(-uv.x) > 0.5 ? 1.0 : EITHER(0.0, 1.0));", 0, "explained a.frag: undefined arithmetic");
}

#[test]
fn both_builds_are_timed() {
    let (code, line) = verdict("a.frag", &format!("{HEADER} void main() {{ color = uv.xyxy; }}"), &["--time"]);
    assert!(code == Some(0) && line.starts_with("timed a.frag: ") && line.contains("us by seedc"), "{line}");
}

#[test]
fn a_difference_that_needs_mipmaps_is_one_of_level() {
    let text = format!("{HEADER} void main() {{ id = 7u; color = texture(picture, uv, EITHER(0.0, 2.0)); }}");
    let (code, line) = verdict("a.frag", &text, &[]);
    assert!(code == Some(0) && line.starts_with("explained") && line.contains("level of detail"), "{line}");
}

#[test]
fn each_member_of_a_struct_input_has_a_value() {
    let text = "#version 450
        struct Part { mat2 turn; int mode; };
        layout(location = 0) flat in Part parts[2];
        layout(location = 0) out vec2 color;
        void main() { color = parts[1].turn * gl_FragCoord.xy * float(parts[1].mode + 1); }";
    assert_eq!(verdict("a.frag", text, &[]), (Some(0), "1 same".into()));
}
