//! Definitions, references, renaming, hovers and the outline.

use serde_json::{Value, json};

use super::client::{Client, bytes};

const HEADER: &str = "#pragma once
// Where light comes from.
struct Light { vec3 at; float power; };
layout(set = 1, binding = 2) uniform Frame { float time; Light light; } frame;
#define BRIGHTNESS (frame.light.power * 2.0)
float shade(float x);
/// Halves it.
float shade(float x) { return x / 2.0; }
float shade(vec3 v) { return v.x; }
";

const FRAGMENT: &str = "#version 450
#include \"light.glsl\"
#include <seedance/brdf.glsl>
layout(location = 3) out vec4 color;
void main() {
    float power = shade(frame.light.at) * BRIGHTNESS;
    color.rgb = sd_lambert(vec3(shade(power), smoothstep(0.0, 1.0, gl_FragCoord.xy)));
}";

const VERTEX: &str = "#version 450
#include \"light.glsl\"
void main() {
#if BRIGHT
    gl_PointSize = frame.light.power;
#endif
#ifdef BRIGHTNESS
#endif
}";

const MANIFEST: &str = "[pipeline.p]\nstages = [\"a.vert\", \"a.frag\"]\nvariants.defines.BRIGHT = [0, 1]";

fn project() -> Client {
    let mut client =
        Client::new(&[("light.glsl", HEADER), ("a.frag", FRAGMENT), ("a.vert", VERTEX), ("Seedance.toml", MANIFEST)]);
    client.open("a.frag");
    client
}

#[test]
fn a_name_leads_to_its_definition() {
    let mut client = project();
    let cases = [
        ("shade(|power)", "a.frag:6"),
        ("sh|ade(frame", "light.glsl:9"),
        ("sh|ade(power", "light.glsl:8"),
        ("light.a|t", "light.glsl:3"),
        ("BRIGHT|NESS", "light.glsl:5"),
        ("\"li|ght.glsl", "light.glsl:1"),
    ];
    for (marked, expected) in cases {
        let found = client.ask("definition", "a.frag", marked);
        assert_eq!(client.describe(&found), expected, "{marked}");
    }
    assert_eq!(client.ask("definition", "a.frag", "smooth|step"), Value::Null);

    let found = client.ask("definition", "a.frag", "sd_|lambert");
    let path = found["uri"]
        .as_str()
        .unwrap()
        .trim_start_matches(if cfg!(windows) { "file:///" } else { "file://" })
        .replace("%3A", ":");
    let library = std::fs::read_to_string(path).unwrap();
    assert_eq!(&library[bytes(&library, &found["range"])], "sd_lambert");
}

#[test]
fn references_reach_shut_files_macros_and_other_variants() {
    let mut client = project();
    client.open("light.glsl");
    let mut references = |name, marked| {
        let found = client.ask("references", name, marked);
        found.as_array().unwrap().iter().map(|location| client.describe(location)).collect::<Vec<_>>()
    };
    assert_eq!(references("light.glsl", "float po|wer"), ["a.vert:5", "light.glsl:3", "light.glsl:5"]);
    assert_eq!(references("a.frag", "sh|ade(power"), ["a.frag:7", "light.glsl:6", "light.glsl:8"]);
    assert_eq!(references("a.frag", "BRIGHT|NESS"), ["a.frag:6", "a.vert:7", "light.glsl:5"]);
}

fn rename(client: &mut Client, marked: &str, name: &str) -> Value {
    let mut params = client.params_at("a.frag", marked);
    params["newName"] = name.into();
    client.try_request("textDocument/rename", params)
}

#[test]
fn renaming_across_files_leaves_a_project_that_builds() {
    let mut client = project();
    let range = client.ask("prepareRename", "a.frag", "frame.li|ght");
    assert_eq!(client.covered("a.frag", &range), "light");
    let changes = rename(&mut client, "frame.li|ght", "sun")["result"]["changes"].clone();
    assert_eq!(changes.as_object().unwrap().len(), 3);
    for name in ["a.frag", "a.vert", "light.glsl"] {
        let mut text = client.text(name);
        for edit in changes[client.uri(name)].as_array().unwrap().iter().rev() {
            text.replace_range(bytes(&text, &edit["range"]), edit["newText"].as_str().unwrap());
        }
        assert!(text.contains("frame.sun."));
        client.folder.write(name, &text);
    }
    assert!(client.folder.run("build").status.success());
}

#[test]
fn a_rename_that_would_break_something_is_refused() {
    let mut client = project();
    let cases = [
        ("float po|wer", "color"),
        ("float po|wer", "smoothstep"),
        ("float po|wer", "BRIGHTNESS"),
        ("float po|wer", "while"),
        ("float po|wer", "vec3"),
        ("float po|wer", "two words"),
        ("light.a|t", "power"),
        ("sd_|lambert", "mine"),
        ("ma|in", "start"),
        ("gl_Frag|Coord", "pixel"),
    ];
    for (marked, name) in cases {
        assert_eq!(rename(&mut client, marked, name)["error"]["code"], -32803, "{marked} to {name}");
    }
    assert!(rename(&mut client, "float po|wer", "at")["result"].is_object());
}

#[test]
fn a_hover_gives_the_type_the_comment_and_the_place_in_memory() {
    let mut client = project();
    let cases = [
        ("fra|me", "uniform Frame frame\n```\n\nSet 1, binding 2."),
        ("frame.li|ght", "Light light\n```\n\nOffset 16, size 16 (std140)."),
        ("col|or.rgb", "out vec4 color\n```\n\nLocation 3."),
        ("sh|ade(power", "float shade(float x)\n```\n\nHalves it."),
        ("BRIGHT|NESS", "#define BRIGHTNESS (frame.light.power * 2.0)"),
        ("sd_|lambert", "The BRDF of a matte surface."),
        ("smooth|step", "genFType smoothstep(float, float, genFType)"),
        ("gl_Frag|Coord", "in vec4 gl_FragCoord\n```\n\nThe pixel's centre"),
    ];
    for (marked, expected) in cases {
        let hover = client.ask("hover", "a.frag", marked);
        assert!(hover["contents"]["value"].as_str().is_some_and(|page| page.contains(expected)), "{marked}: {hover}");
    }
}

#[test]
fn the_outline_nests_members() {
    let mut client = project();
    client.open("light.glsl");
    let symbols =
        client.request("textDocument/documentSymbol", json!({ "textDocument": { "uri": client.uri("light.glsl") } }));
    let names = |symbols: &Value| {
        symbols.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(names(&symbols), "Light Frame frame BRIGHTNESS shade shade");
    assert_eq!([names(&symbols[0]["children"]), names(&symbols[1]["children"])], ["at power", "time light"]);
    assert_eq!(client.covered("light.glsl", &symbols[5]["range"]), "shade(vec3 v) { return v.x; }");
}
