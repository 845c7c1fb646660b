//! Completion and signature help, in files that are half typed.

use serde_json::{Value, json};

use super::client::{Client, position_after};

const START: &str = "#version 450
struct Light { vec3 at; mat3 turn; };
layout(binding = 0) uniform Frame { Light lights[2]; };
layout(binding = 1) uniform samplerCube sky;
Light nearest(vec3 to, out float distance) { float hidden; return lights[0]; }
void main() {
    vec2 outer;
    { float closed; }
    for (int inner = 0; inner < 2; inner++) {
        ";

/// Asks at the end of `typed`, both with the file ending there and with its braces closed.
fn at_end(what: &str, name: &str, typed: &str) -> [Value; 2] {
    let mut client = Client::new(&[("lib/noise.glsl", "")]);
    ["", "\n    }\n}\nfloat later;"].map(|rest| {
        let text = format!("{START}{typed}");
        client.open_with(name, &(text.clone() + rest));
        client.request(
            &format!("textDocument/{what}"),
            json!({ "textDocument": { "uri": client.uri(name) }, "position": position_after(&text) }),
        )
    })
}

#[track_caller]
fn offers(name: &str, typed: &str, wanted: &str, unwanted: &str) {
    for items in at_end("completion", name, typed) {
        let labels: Vec<_> = items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap()).collect();
        let wrong = |words: &'_ str, is_wanted| {
            words.split_whitespace().filter(|word| labels.contains(word) != is_wanted).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(
            (wrong(wanted, true), wrong(unwanted, false)),
            Default::default(),
            "missing and extra after `{typed}`"
        );
    }
}

#[test]
fn names_are_those_in_scope_for_this_stage_version_and_extensions() {
    offers(
        "a.frag",
        "outer = vec2(in",
        "inner outer lights nearest Light vec3 dFdx gl_FragCoord if",
        "closed hidden later at gl_Position gradient",
    );
    offers("a.vert", "", "inner gl_Position", "dFdx gl_FragCoord gl_DrawID texture2DProj");
    offers("a.vert", "\n#extension GL_SEEDANCE_lighting : enable\n", "gradient", "");
    offers("a.frag", "// about the ou", "", "outer");
}

#[test]
fn a_dot_offers_members_and_swizzles() {
    offers("a.frag", "lights[inner + 1].", "at turn", "outer x length");
    offers("a.frag", "float f = 2.0 * nearest(vec3(0), outer.x).turn[0].", "x z xyz rgb length", "w at");
    offers("a.frag", "outer.xyx.", "z", "w");
    offers("a.frag", "if (outer.y", "x y xy", "z");
    offers("a.frag", "lights.", "length", "at");
    offers("a.vert", "gl_Position.", "xyzw", "");
}

#[test]
fn an_include_offers_files() {
    offers("a.frag", "\n#include \"", "lib seedance", "outer");
    offers("a.frag", "\n#include \"lib/n", "noise.glsl", "lib");
    offers("a.frag", "\n#include <seedance/", "brdf.glsl", "noise.glsl");
    offers("a.frag", "\n#extension GL_", "GL_SEEDANCE_lighting", "outer");
}

#[test]
fn signature_help_follows_the_argument() {
    let cases = [
        ("nearest(vec3(1, 2, 3), ", "Light nearest(vec3 to, out float distance)", "out float distance"),
        ("Light(lights[0].at * (1.0 + ", "Light(vec3 at, mat3 turn)", "vec3 at"),
        ("textureLod(sky, vec3(0), ", "vec4 textureLod(samplerCube, vec3, float)", "float"),
    ];
    for (typed, label, parameter) in cases {
        for help in at_end("signatureHelp", "a.frag", typed) {
            let number = |value: &Value| value.as_u64().unwrap_or_else(|| panic!("{typed}: {help}")) as usize;
            let signature = &help["signatures"][number(&help["activeSignature"])];
            let offsets = &signature["parameters"][number(&help["activeParameter"])]["label"];
            assert_eq!(
                (signature["label"].as_str(), &label[number(&offsets[0])..number(&offsets[1])]),
                (Some(label), parameter)
            );
        }
    }
}

#[test]
fn every_prefix_of_three_shaders_gets_answers() {
    for name in ["uv-waves.frag", "terrain.frag", "material/material.vert"] {
        let text = std::fs::read_to_string(format!("{}/../../examples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let mut client = Client::new(&[]);
        client.open_with(name, "");
        let (mut scanner, mut names, mut typed) =
            (seedance_grammar::Scanner::new(&text, Default::default()), Default::default(), 0);
        while typed < text.trim_end().len() {
            let (end, at) = (scanner.token(&mut names).span.end.0 as usize, position_after(&text[..typed]));
            client.edit(name, &json!({ "range": { "start": at, "end": at }, "newText": text[typed..end] }));
            typed = end;
            assert!(client.marks(name).iter().all(|mark| !mark.starts_with("E0009")), "{}", &text[..end]);
            let params =
                json!({ "textDocument": { "uri": client.uri(name) }, "position": position_after(&text[..end]) });
            client.request("textDocument/hover", params.clone());
            assert!(client.request("textDocument/completion", params).is_array());
        }
        assert!(client.diagnostics(name).iter().all(|diagnostic| diagnostic["severity"] != 1));
    }
}
