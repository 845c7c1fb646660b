//! `check`, `reflect`, `graph`, `stats`, `explain`, `completions` and the help.

use serde_json::Value;

use crate::scratch::*;

#[test]
fn check_writes_nothing() {
    let scratch = Scratch::new(&[("a.frag", EMPTY), ("b.frag", BROKEN)]);
    scratch.succeeds("check a.frag b.frag -Dmissing=1.0");
    assert_has(&scratch.fails("check a.frag b.frag"), "b.frag:2:25");
    assert_eq!(scratch.listing(), "a.frag b.frag");
}

#[test]
fn reflect_prints_json() {
    let text = "#version 450\nlayout(set = 1, binding = B) uniform sampler2D albedo;\nvoid main() {}\n";
    let json: Value = serde_json::from_str(&Scratch::new(&[("a.frag", text)]).prints("reflect -DB=3 a.frag")).unwrap();
    assert_eq!(json["stage"], "fragment");
    assert_eq!([&json["bindings"][0]["set"], &json["bindings"][0]["binding"]], [1, 3]);
}

#[test]
fn explain_knows_the_code_that_an_error_names() {
    let scratch = Scratch::new(&[("a.glsl", EMPTY)]);
    assert_has(&scratch.fails("a.glsl"), "seedc explain E0002");
    assert_has(&scratch.prints("explain e0002"), "#pragma shader_stage(fragment)");
    assert_has(&scratch.prints("explain"), "\nE0002  Nothing says which stage the shader is for.\n");
    assert_has(&scratch.fails("explain E9999"), "there is no code `E9999`");
}

#[test]
fn completions_cover_the_subcommands_and_their_flags() {
    let script = Scratch::new(&[]).prints("completions fish");
    assert!(script.lines().any(|line| line.contains("using_subcommand reflect") && line.contains("target-env")));
}

#[test]
fn the_help_spells_flags_as_glslc_does() {
    let scratch = Scratch::new(&[]);
    assert_has(&scratch.prints("--help"), "\n  -fshader-stage=<STAGE> ");
    assert_has(&scratch.prints("check -h"), "\n  -std=<VERSION> ");
    assert_eq!(scratch.prints("--version"), format!("seedc {}\n", env!("CARGO_PKG_VERSION")));
}

const PIPELINE: [(&str, &str); 2] = [
    ("a.vert", "#version 450\nlayout(location = 0) out vec2 uv;\nvoid main() { uv = vec2(gl_VertexIndex); }\n"),
    (
        "a.frag",
        "#version 450
        layout(constant_id = 0) const bool MAPPED = true;
        layout(binding = 0) uniform sampler2D map;
        layout(location = 0) in vec2 uv;
        layout(location = 0) out vec4 color;
        void main() { color = MAPPED ? texture(map, uv) : vec4(1.0); }",
    ),
];

#[test]
fn set_takes_a_name_and_a_value() {
    let scratch = Scratch::new(&PIPELINE);
    assert_has(&scratch.prints("a.frag -S -o - --set MAPPED=true"), "OpImageSample");
    assert_lacks(&scratch.prints("--set=MAPPED=0 a.frag -S -o -"), "OpImageSample");
    assert_has(&scratch.fails("a.frag --set MAPPED"), "expected NAME=VALUE");
    assert_has(&scratch.fails("check a.frag --set MAPED=0"), "did you mean `MAPPED`?");
}

#[test]
fn link_writes_each_stage_to_its_own_file() {
    let scratch = Scratch::new(&PIPELINE);
    scratch.succeeds("--link -S a.frag a.vert --set MAPPED=0");
    assert_has(&scratch.text("a.vert.spvasm"), "OpEntryPoint Vertex");
    assert_lacks(&scratch.text("a.vert.spvasm"), "Location");
    scratch.write("b.frag", EMPTY);
    scratch.succeeds("check a.vert b.frag");
    assert_has(&scratch.says("check --link a.vert b.frag"), "W0803");
}

#[test]
fn graph_takes_its_format_from_the_flag_or_the_output() {
    let scratch = Scratch::new(&PIPELINE);
    let json: Value = serde_json::from_str(&scratch.prints("graph a.vert a.frag")).unwrap();
    assert_eq!(json["nodes"][0]["stage"], "vertex");
    assert!(scratch.prints("graph a.frag --format dot").starts_with("digraph"));
    scratch.succeeds("graph a.frag -o a.svg");
    assert!(scratch.text("a.svg").starts_with("<svg"));
}

#[test]
fn stats_shows_the_difference_that_set_makes() {
    let scratch = Scratch::new(&PIPELINE);
    assert_has(&scratch.prints("stats a.frag --set MAPPED=0"), "0 (-1)");
    let json: Value = serde_json::from_str(&scratch.prints("stats a.frag --json --set MAPPED=0")).unwrap();
    assert_eq!([&json["stages"][0]["whole"]["lookups"], &json["without_set"][0]["whole"]["lookups"]], [0, 1]);
}

#[test]
fn reflection_says_where_a_translation_has_its_resources() {
    let text = "#version 450
        layout(set = 1, binding = 2) uniform sampler2D image;
        layout(location = 0) out vec4 color;
        void main() { color = texture(image, gl_FragCoord.xy); }";
    let scratch = Scratch::new(&[("a.frag", text)]);
    let reflect = |line| serde_json::from_str::<serde_json::Value>(&scratch.prints(line)).unwrap();
    let mut described = reflect("reflect a.frag --emit=wgsl");
    let expected = serde_json::json!({ "language": "wgsl", "entry_point": "main", "overrides": [], "resources": [
        { "name": "image", "kind": "texture", "set": 1, "binding": 2, "group": 1, "slot": 2 },
        { "name": "image_sampler", "kind": "sampler", "set": 1, "binding": 2, "group": 1, "slot": 502 },
    ] });
    assert_eq!(described.as_object_mut().unwrap().remove("translation"), Some(expected));
    assert_eq!(described, reflect("reflect a.frag"));
    scratch.write("a.vert", EMPTY);
    let linked = reflect("reflect --link a.frag a.vert --emit=msl");
    assert_eq!(
        [&linked[0]["translation"]["resources"][1]["slot"], &linked[1]["stage"]],
        [&serde_json::json!(0), &serde_json::json!("vertex")]
    );
    assert!(scratch.prints("a.frag --emit=wgsl -o -").contains("@group(1) @binding(502)"));
}
