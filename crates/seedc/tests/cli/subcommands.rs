//! `check`, `reflect`, `explain`, `completions` and the help.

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
