//! Errors, fixes, headers and variants.

use serde_json::json;

use super::client::Client;

const NONE: [&str; 0] = [];

#[test]
fn each_quick_fix_clears_its_error() {
    let text = "#version 450
        uniform sampler2D map;
        layout(location = 0) out vec4 color;
        void main() { float x = 1.0; color = normalise(texture(map, vec2(gradient(x * x, x)))); }";
    let mut client = Client::new(&[("a.frag", text)]);
    client.open("a.frag");
    assert_eq!(client.marks("a.frag"), ["E0504 map", "E0301 normalise", "E0305 gradient"]);
    for left in (0..3).rev() {
        let range = client.diagnostics("a.frag")[0]["range"].clone();
        let fix = client.actions("a.frag", &range)[0]["edit"]["changes"][client.uri("a.frag")][0].clone();
        client.edit("a.frag", &fix);
        assert_eq!(client.marks("a.frag").len(), left, "{}", client.text("a.frag"));
    }
    assert!(client.text("a.frag").starts_with("#version 450\n#extension GL_SEEDANCE_lighting : require\n"));
}

#[test]
fn an_error_names_related_places_and_a_lint_is_a_warning() {
    let mut client = Client::new(&[(
        "a.comp",
        "#version 450\nlayout(binding = 0) buffer B { int a; };\nint b;\nint b;\nvoid main() {}",
    )]);
    client.open("a.comp");
    let related = client.diagnostics("a.comp")[0]["relatedInformation"][0].clone();
    assert_eq!(
        (client.describe(&related["location"]), &related["message"]),
        ("a.comp:3".to_owned(), &json!("first declared here"))
    );
    client.replace("a.comp", "int b;", "");
    assert_eq!(client.diagnostics("a.comp").iter().map(|it| &it["severity"]).collect::<Vec<_>>(), [2]);
}

#[test]
fn a_header_is_checked_in_a_shader_and_its_unsaved_text_counts() {
    let shader = "#version 450\nconst float GAIN = 2.0;\n#include \"../lib/gain.glsl\"\nvoid main() { gl_PointSize = gain(1.0); }";
    let mut client = Client::new(&[
        ("src/a.vert", shader),
        ("lib/gain.glsl", "float gain(float x) { return GAIN * x * gl_VertexIndex; }"),
    ]);
    client.open("lib/gain.glsl");
    assert_eq!(client.marks("lib/gain.glsl"), NONE);
    client.open("src/a.vert");
    client.replace("lib/gain.glsl", "GAIN", "LOSS");
    assert_eq!(client.marks("lib/gain.glsl"), ["E0301 LOSS"]);
    assert_eq!(client.marks("src/a.vert"), ["E0301 #include \"../lib/gain.glsl\""]);
    client.notify("textDocument/didClose", json!({ "textDocument": { "uri": client.uri("lib/gain.glsl") } }));
    assert_eq!(client.marks("src/a.vert"), NONE);
}

#[test]
fn a_missing_include_is_found_once_it_is_opened_or_saved() {
    let mut client =
        Client::new(&[("a.vert", "#version 450\n#include \"new.h\"\n#include \"saved.h\"\nvoid main() {}")]);
    client.open("a.vert");
    assert!(client.marks("a.vert")[0].contains("new.h"));
    client.open_with("new.h", "float never_saved;");
    assert!(client.marks("a.vert")[0].contains("saved.h"));
    client.folder.write("saved.h", "");
    client
        .notify("workspace/didChangeWatchedFiles", json!({ "changes": [{ "uri": client.uri("saved.h"), "type": 1 }] }));
    assert_eq!(client.marks("a.vert"), NONE);
}

#[test]
fn a_header_that_nothing_includes_needs_no_main() {
    let mut client = Client::new(&[("alone.glsl", "uint twice(uint x) { return 2 * y; }")]);
    client.open("alone.glsl");
    assert_eq!(client.marks("alone.glsl"), ["E0301 y"]);
}

const MANIFEST: &str = r#"
[project]
include = ["include"]
[pipeline.lit]
stages = ["lit.frag"]
defines = { GAIN = 2 }
variants = { defines.TINTED = [0, 1], set.EMISSION = ["keep", 0] }
"#;

const LIT: &str = "#version 450
#extension GL_SEEDANCE_lighting : require
#include <tint.glsl>
layout(binding = 0) uniform sampler2D glow_map;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 other;
void main() {
    [[semantic(EMISSION)]] vec4 glow = texture(glow_map, gl_FragCoord.xy);
#if TINTED
    color = glow * TINT;
#else
    color = glow * GAIN;
#endif
    other = vec4(1);
}";

#[test]
fn the_chosen_variant_decides_what_is_grey_and_what_a_tag_reaches() {
    let mut client = Client::new(&[
        ("Seedance.toml", MANIFEST),
        ("lit.frag", LIT),
        ("include/tint.glsl", "const float TINT = 0.5;"),
    ]);
    client.open("lit.frag");
    assert_eq!(client.marks("lit.frag"), ["grey color = glow * TINT;"]);
    assert_eq!(
        client.ask("hover", "lit.frag", "EMIS|SION")["contents"]["value"],
        "The semantic tag `EMISSION` reaches `color`."
    );

    let top = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 0, "character": 0 } });
    let actions = client.actions("lit.frag", &top);
    assert_eq!(
        actions.iter().map(|it| &it["title"]).collect::<Vec<_>>(),
        ["Show the variant EMISSION=0", "Show the variant TINTED=1"]
    );
    client.request("workspace/executeCommand", actions[1]["command"].clone());
    assert_eq!(client.marks("lit.frag"), ["grey color = glow * GAIN;"]);

    client.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "seedance": { "variant": { "EMISSION": 0 } } } }),
    );
    assert_eq!(client.marks("lit.frag"), ["grey color = glow * TINT;", "grey texture(glow_map, gl_FragCoord.xy)"]);
}

#[test]
fn editing_the_manifest_checks_it_and_its_shaders() {
    let mut client = Client::new(&[("Seedance.toml", MANIFEST), ("lit.frag", LIT), ("include/tint.glsl", "")]);
    client.open("lit.frag");
    client.open("Seedance.toml");
    client.replace("Seedance.toml", "GAIN", "LOSS");
    assert_eq!(client.marks("lit.frag")[0], "E0301 GAIN");
    client.replace("Seedance.toml", "stages", "stagse");
    assert!(client.marks("Seedance.toml")[0].ends_with(" stagse"));
}
