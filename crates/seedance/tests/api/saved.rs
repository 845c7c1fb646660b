//! Files as editors, word processors and Windows leave them.

use std::fs;

use seedance::project::{Builder, Manifest};
use seedance::{Error, Source};
use tempfile::TempDir;

use crate::compiler;

/// In these, `¤` stands for the text of a comment and `§` for what separates folders.
const SHADER: &str = "#version 450
// ¤
#include \"common§light.glsl\"
#include <deep§gain.glsl>
#include \".§common§light.glsl\"
layout(location = 0) out vec4 color; /* ¤ */
void main() {
    color = vec4(LIGHT); // ¤
    color *= GAIN + __LINE__;
}
";
const LIGHT: &str = "#pragma once\n// ¤\nconst float LIGHT = 0.25;\n";
const GAIN: &str = "#define GAIN 2.0 \\\n    * SCALE // ¤\n";
const MANIFEST: &str = "# ¤
[pipeline.lit]
stages = ['shaders§lit.frag'] # ¤
include = ['shaders§common']
validate = 'off'
defines.SCALE = 3
";

fn with_comment(text: &str, comment: &[u8]) -> Vec<u8> {
    Vec::from_iter(text.replace('§', "/").split('¤').map(str::as_bytes)).join(comment)
}

fn clean(text: &str) -> String {
    text.replace('§', "/").replace('¤', "a comment")
}

fn utf_16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.replace('\n', "\r\n").encode_utf16().flat_map(bytes).collect()
}

/// The module of the shader by itself, and the blob of the project.
fn built(folder: &str, save: fn(&str) -> Vec<u8>) -> (Vec<u32>, Vec<u8>) {
    let scratch = TempDir::new().unwrap();
    let root = scratch.path().join(folder);
    fs::create_dir_all(root.join("shaders/common/deep")).unwrap();
    for (name, text) in [
        ("Seedance.toml", MANIFEST),
        ("shaders/lit.frag", SHADER),
        ("shaders/common/light.glsl", LIGHT),
        ("shaders/common/deep/gain.glsl", GAIN),
    ] {
        fs::write(root.join(name), save(text)).unwrap();
    }
    let manifest = Manifest::read(root.join("Seedance.toml")).unwrap();
    let compiler = manifest.compiler(manifest.pipelines()[0].variants().next());
    let words = compiler.compile(&Source::file(root.join("shaders/lit.frag"))).unwrap().into_words();
    (words, Builder::new().build(&manifest).outputs()[0].bytes().to_vec())
}

#[test]
fn however_files_are_saved_the_bytes_are_the_same() {
    type Save = fn(&str) -> Vec<u8>;
    let ways: [(&str, Save); 12] = [
        ("a byte order mark", |text| format!("\u{feff}{}", clean(text)).into()),
        ("CRLF", |text| clean(text).replace('\n', "\r\n").into()),
        ("CR", |text| clean(text).replace('\n', "\r").into()),
        ("no final newline", |text| clean(text).trim_end().into()),
        ("UTF-16LE", |text| utf_16(&format!("\u{feff}{}", clean(&text.replace('¤', "光"))), u16::to_le_bytes)),
        ("UTF-16BE", |text| utf_16(&format!("\u{feff}{}", clean(text)), u16::to_be_bytes)),
        ("UTF-16 with no mark", |text| utf_16(&clean(text), u16::to_le_bytes)),
        ("look-alikes in comments", |text| with_comment(text, "“a\u{a0}b”".as_bytes())),
        ("Latin-1", |text| with_comment(text, b"lumi\xe8re att\xe9nu\xe9")),
        ("GBK", |text| with_comment(text, b"\xb9\xe2\xd5\xd5")),
        ("GBK that ends in the byte of a backslash", |text| with_comment(text, b"\xb9\xe2\xd4\x5c")),
        ("backslashes in paths", |text| clean(&text.replace('§', "\\")).into()),
    ];
    let expected = built("plain", |text| clean(text).into());
    for (way, save) in ways {
        assert!(built("plain", save) == expected, "{way}");
    }
    assert!(built("Mes jeux (été) 光", |text| clean(text).into()) == expected);
}

/// The first error names the character in `text` that is not ASCII, and its fix puts `meant` there.
#[track_caller]
fn names(error: Error, text: &str, name: &str, meant: &str) {
    let first = error.errors().next().unwrap();
    let (at, character) = text.char_indices().find(|(_, character)| !character.is_ascii()).unwrap();
    assert_eq!(first.message(), format!("invalid character: {name} (U+{:04X})", u32::from(character)), "{text}");
    let fix = first.fixes().next().unwrap();
    assert_eq!((fix.location().bytes(), fix.replacement()), (at..at + character.len_utf8(), meant), "{text}");
}

#[test]
fn a_non_breaking_space_is_named_wherever_it_stands() {
    let shader = "#version 450 core\n#extension GL_EXT_debug_printf : enable\n#pragma once\n#define F(a, b) a + b
#if 1 > 0 && defined F\n#include <seedance/light.glsl>\n#endif\n#line 9\nvoid main() { int a = F(1, 2); }";
    for (at, _) in shader.match_indices(' ') {
        let text = [&shader[..at], "\u{a0}", &shader[at + 1..]].concat();
        names(compiler().compile(&Source::text("a.frag", &*text)).unwrap_err(), &text, "a non-breaking space", " ");
    }
    let manifest = "[pipeline.a]\n stages = [ 'a.frag', 'a.vert' ] # both\ndefines = { A = 1 }";
    for (at, _) in manifest.match_indices(' ').filter(|&(at, _)| !manifest[..at].ends_with('#')) {
        let text = [&manifest[..at], "\u{a0}", &manifest[at + 1..]].concat();
        names(Manifest::parse("", &text).unwrap_err(), &text, "a non-breaking space", " ");
    }
}

#[test]
fn other_look_alikes_are_named() {
    for (line, name, meant) in [
        ("#include “light.glsl”", "a curly quote", "\""),
        ("void f() { debugPrintfEXT(“lit”); }", "a curly quote", "\""),
        ("int a = 2 − 1;", "a typographic minus sign", "-"),
        ("int a；", "a full-width character", ";"),
        ("int a\u{200b};", "a zero-width character", ""),
        ("\u{feff}int a;", "a byte order mark", ""),
    ] {
        let text = format!("#version 450\n{line}\nvoid main() {{}}");
        names(compiler().compile(&Source::text("a.frag", &*text)).unwrap_err(), &text, name, meant);
    }
    let text = "[pipeline.a]\nstages = [“a.frag”]";
    names(Manifest::parse("", text).unwrap_err(), text, "a curly quote", "\"");
}

#[test]
fn only_a_comment_of_the_manifest_may_be_in_another_encoding() {
    for line in [&b"stages = ['\xe9.frag']"[..], b"defines.'\xe9' = 1", b"defines.\xe9 = 1"] {
        let error = Manifest::parse("", [b"[pipeline.a]\n", line].concat()).unwrap_err();
        assert_eq!(error.diagnostics()[0].message(), "the manifest is not in UTF-8");
    }
}

#[test]
fn a_windows_path_in_double_quotes_is_explained() {
    for path in [r#""shaders\lit.frag""#, r#""shaders\bloom.frag""#] {
        let error = Manifest::parse("", format!("[pipeline.a]\nstages = [{path}]")).unwrap_err();
        assert!(error.to_string().contains("write paths with `/`"), "{error}");
    }
}
