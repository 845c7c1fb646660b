//! Reading the manifest, without any shader.

use seedance::Source;
use seedance::project::Manifest;

const HEAD: &str = "[pipeline.a]\nstages = [\"a.frag\"]\n";

fn variants(text: impl AsRef<[u8]>) -> Vec<String> {
    let manifest = Manifest::parse("Seedance.toml", text).unwrap();
    manifest.pipelines()[0].variants().map(|variant| variant.to_string()).collect()
}

/// The code of each error, and the text that it points at.
fn errors(text: &str) -> Vec<String> {
    let error = Manifest::parse("Seedance.toml", text).unwrap_err();
    error.errors().map(|it| format!("{} {}", it.code(), &text[it.location().unwrap().bytes()])).collect()
}

#[test]
fn axes_are_in_the_order_of_the_text() {
    let axes = "[pipeline.a.variants]\nset.frame.z = ['keep', [1, 0.5]]\ndefines.B = [0x10]\nset.A = [true]\n";
    assert_eq!(variants([HEAD, axes].concat()), ["frame.z=keep B=16 A=true", "frame.z=1,0.5 B=16 A=true"]);
}

#[test]
fn axes_of_one_name_are_told_apart() {
    assert_eq!(variants([HEAD, "variants = { defines.A = [1], set.A = [2] }"].concat()), ["defines.A=1 set.A=2"]);
}

#[test]
fn exclude_drops_what_matches_all_of_any_entry() {
    let axes = "[pipeline.a.variants]\ndefines = { A = [0, 1], B = [0, 1, 2] }\n";
    let exclude = "exclude = [{ defines.A = 1, defines.B = [0, 2] }, { A = 0, B = 1 }]";
    assert_eq!(variants([HEAD, axes, exclude].concat()), ["A=0 B=0", "A=0 B=2", "A=1 B=1"]);
}

#[test]
fn each_error_points_at_its_cause() {
    let cases = [
        ("stage = 1\nstate = { cul = 'back', depth = 'rgba8' }", &["E0021 stage", "E0021 cul", "E0022 'rgba8'"][..]),
        ("state.color = [{ format = 'r32ui', blend = 'alpha' }]", &["E0022 [{ format = 'r32ui', blend = 'alpha' }]"]),
        ("target-env = 'opengl'\ndebug = 1", &["E0022 'opengl'", "E0022 1"]),
        ("defines = { A = [1, 2] }", &["E0022 [1, 2]"]),
        ("defines = { '1x' = 1 }", &["E0022 '1x'"]),
        ("include = [\"a\\nb\"]", &["E0022 \"a\\nb\""]),
        ("variants.defines.A = [1, 2, '1']", &["E0022 '1'"]),
        ("variants.set.A = []", &["E0022 []"]),
        ("variants = { set.A = [1], exclude = [{ set.B = 1 }] }", &["E0021 B"]),
        ("variants = { set.A = [1], exclude = [{ set.A = 2 }] }", &["E0022 2"]),
        ("variants = { set.A = [1], exclude = [{}] }", &["E0024 variants"]),
        ("[pipeline.b]", &["E0022 b"]),
        ("[pipeline.'../b']\n[pipeline.A]", &["E0023 '../b'", "E0023 A"]),
        ("# C:\\\n[pipelines]", &["E0021 pipelines"]),
        ("stages = []", &["E0020 stages"]),
    ];
    for (rest, expected) in cases {
        assert_eq!(errors(&[HEAD, rest].concat()), expected, "{rest}");
    }
}

#[test]
fn a_misspelling_gets_a_fix() {
    let error = Manifest::parse("Seedance.toml", "[project]\ntarget_env = 'vulkan1.2'").unwrap_err();
    assert_eq!(error.diagnostics()[0].fixes().next().unwrap().replacement(), "target-env");
}

#[test]
fn it_may_be_saved_as_windows_saves_it() {
    let text = "\u{feff}# é\r\n[pipeline.a]\r\nstages = ['sub\\a.frag']\r\nvariants.defines.A = [1]\r\n";
    let utf_16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [text.as_bytes(), &utf_16] {
        assert_eq!(variants(bytes), ["A=1"]);
        let manifest = Manifest::parse("", bytes).unwrap();
        assert_eq!(manifest.pipelines()[0].stages().next().unwrap().path().to_str(), Some("sub/a.frag"));
    }
    assert_eq!(errors(&[text, "wrong = 1\r\n"].concat()), ["E0021 wrong"]);
}

#[test]
fn a_variant_has_the_macros_of_all_levels() {
    let text = "project.defines = { A = 1, B = 1, C = 1, D = true }\n[pipeline.a]\nstages = ['a.frag']
        defines = { B = 2.5, C = 2 }\nvariants.defines = { C = ['vec2(3)'], D = [false] }";
    let manifest = Manifest::parse("Seedance.toml", text).unwrap();
    let expand = |variant| manifest.compiler(variant).preprocess(&Source::text("", "A B C D")).unwrap();
    assert_eq!(expand(None).text(), "1 1 1 1\n");
    assert_eq!(expand(manifest.pipelines()[0].variants().next()).text(), "1 2.5 vec2(3) D\n");
}
