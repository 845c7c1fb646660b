use std::hash::{DefaultHasher, Hasher};

use seedance_grammar::{Dialect, Extension, Profile};
use seedance_source::{Diagnostics, Style};

use crate::*;

const FILES: [(&str, &str); 4] = [
    ("once.h", "#pragma once\nonce"),
    ("outer.h", "#include <once.h>\nouter __LINE__"),
    ("self.h", "#include \"self.h\""),
    ("bad.h", "\n#error no"),
];

fn include(request: &IncludeRequest<'_>) -> Result<IncludedFile, String> {
    let (name, text) = FILES.iter().find(|(name, _)| *name == request.name).ok_or("no such file")?;
    Ok(IncludedFile { name: (*name).to_owned(), identity: None, contents: text.as_bytes().into() })
}

fn run_with(source: &str, options: Options<'_>) -> (Preprocessed, String) {
    let mut diagnostics = Diagnostics::default();
    let shader = preprocess("a", source.into(), &Options { includer: Some(&include), ..options }, &mut diagnostics);
    let messages =
        diagnostics.iter().map(|diagnostic| shader.sources.report(diagnostic).render(Style::Short)).collect();
    (shader, messages)
}

fn run(source: &str) -> (Preprocessed, String) {
    run_with(source, Options::default())
}

fn words((shader, messages): (Preprocessed, String)) -> String {
    assert_eq!(messages, "");
    shader.tokens.iter().map(|token| token.text(&shader.names)).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        assert_eq!(words(run(source)), *expected, "{source}");
    }
}

fn hash(shader: &Preprocessed) -> u64 {
    let mut hasher = DefaultHasher::new();
    shader.hash_tokens(&mut hasher);
    hasher.finish()
}

#[test]
fn macros_rescan_as_in_c() {
    check(&[
        ("#define A B + A\n#define B A\nA B", "A + A B + A"),
        ("#define F(x) x * G\n#define G(x) F(x)\nF(2)(9)", "2 * 9 * G"),
        ("#define F(x) [x]\n#define G F\nG\n(1) F + F(F(2)) F((a, b)) F()", "[ 1 ] F + [ [ 2 ] ] [ ( a , b ) ] [ ]"),
        ("#define I(x) x\n#define A I(A) 1\nI(A) I(I)(2)", "A 1 I ( 2 )"),
        ("#define F(x) x\n#define OPEN F(\nOPEN 1)", "1"),
        ("#define F() 1\n#define G (x) x\nF() G F\n#undef F\nF()", "1 ( x ) x F F ( )"),
        ("#define F(x) 1\n#define G(a, b) a\nF(G(2))", "1"),
    ]);
}

#[test]
fn pasting() {
    check(&[
        (
            "#define P(a, b) a ## b\n#define Q(a, b) P(a, b)\n#define N 1\nP(x, N) Q(x, N) P(+, =) P(1, .5)",
            "xN x1 += 1.5",
        ),
        ("#define P(a, b, c) [a ## b ## c]\nP(,,) P(x,,z) P(,y,) P(1 2, 3 4, 5)", "[ ] [ xz ] [ y ] [ 1 23 45 ]"),
        ("#define N 1\n#define S(a) #a\n#define T(a) S(a)\nS(N  +N) T(N) S()", r#""N +N" "1" """#),
        ("#define S(a) x # a\nS(\"\\n\")", r#"x "\"\\n\"""#),
        ("#define AB 7\n#define C A ## B\nC", "7"),
    ]);
}

#[test]
fn conditionals() {
    check(&[
        (
            "#if 0\n#if junk (\n#else ' \"\n#endif\n#elif 2 + 3 * 4 == 14 && !X\nyes\n#elif 1 / 0\n#else\nno\n#endif",
            "yes",
        ),
        ("#define A\n#if defined A && !defined(B) && -1 >> 1 < 0 && 010 == 0x8\nyes\n#endif", "yes"),
        ("#version 310 es\n#if 1 || X / 0\nyes\n#endif", "yes"),
        ("#ifndef A\n#ifdef A\n/*\n#endif */\n#else\nyes\n#endif\n#endif", "yes"),
    ]);
}

#[test]
fn continuations_join_anything() {
    check(&[("#def\\\nine A 1\\\r\n2 // c \\\n d\nA __LINE__ +\\\n+", "12 5 ++")]);
}

#[test]
fn predefined_macros() {
    check(&[
        ("#version 310 es\nGL_ES VULKAN __VERSION__ GL_core_profile GL_OES_gpu_shader5", "1 100 310 GL_core_profile 1"),
        ("#version 450\nGL_ES GL_core_profile GL_OES_gpu_shader5", "GL_ES 1 GL_OES_gpu_shader5"),
        ("#version 450\nGL_VERTEX_SHADER\n#pragma shader_stage(vertex)\nGL_VERTEX_SHADER", "GL_VERTEX_SHADER 1"),
        ("#define F(x) x __LINE__\nF(__LINE__\n)", "2 3"),
        ("#version 450\n#line 2 * 10 3\n__LINE__ __FILE__", "20 3"),
        ("#version 150\n#line 20\n__LINE__", "21"),
    ]);
}

#[test]
fn command_line_options() {
    let define = |name: &str, value: Option<&str>| Define { name: name.into(), value: value.map(Into::into) };
    let defines =
        [define("A", Some("1")), define("A", Some("2")), define("F(x)", Some("x\nx")), define("VULKAN", None)];
    let options = Options { defines: &defines, forced_dialect: parse_std("320es"), ..Options::default() };
    assert_eq!(words(run_with("#version 450\nF(A) VULKAN __VERSION__", options)), "2 2 VULKAN 320");
    assert_eq!(parse_std("140core"), Some(Dialect::new(140, Profile::Core)));
    assert_eq!((parse_std("450es"), parse_std("310core"), parse_std("")), (None, None, None));
}

#[test]
fn includes() {
    let result = run("#include \"outer.h\"\n#include \"once.h\"\n#include \"outer.h\"\n__LINE__");
    assert_eq!(result.0.included, ["outer.h", "once.h"]);
    assert_eq!(words(result), "once outer 2 outer 2 4");
}

#[test]
fn extensions_and_pragmas() {
    let (shader, messages) = run("#version 310 es\n#extension GL_EXT_geometry_shader : require\n\
        #extension GL_ARB_gpu_shader5 : enable\n#extension GL_X : warn\n#pragma a \"/*\" '\n#pragma STDGL invariant(all)");
    assert_eq!(messages, "a:4:12: warning[W0103]: extension not supported: GL_X\n");
    let enabled: Vec<_> = shader.dialect.extensions.iter().collect();
    assert_eq!(enabled, [Extension::EXT_geometry_shader, Extension::EXT_shader_io_blocks]);
    assert!(shader.is_complete && shader.pragmas.invariant_all.is_some());
}

#[test]
fn each_mistake_is_one_error() {
    let nested_calls = format!("#define F(x) x\n{}1{}", "F(".repeat(300), ")".repeat(300));
    let nested_condition = format!("#if {}1\n#endif", "(".repeat(10_000));
    for (source, expected) in [
        ("#defin A", "a:1:2: error[E0101]"),
        ("#if 1\n#endif x", "a:2:8: error[E0101]"),
        ("#define F(a, a)", "a:1:14: error[E0101]"),
        ("#define F(a,)", "a:1:13: error[E0101]"),
        ("#version 310", "a:1:10: error[E0102]"),
        ("\n#version 310 es", "a:2:1: error[E0102]"),
        ("x\n#version 450", "a:2:1: error[E0102]"),
        ("#extension GL_X : require", "a:1:12: error[E0103]: extension not supported: GL_X"),
        ("#include \"bad.h\"", "bad.h:2:1: error[E0104]: #error no"),
        ("#version 450\n#line 7 \"b\"\n#error", "b:7:1: error[E0104]"),
        ("#if 0\n#else\n#else\n#endif", "a:3:1: error[E0105]"),
        ("#if 0", "a:1:1: error[E0105]"),
        ("#endif", "a:1:1: error[E0105]"),
        ("#version 300 es\n#if X\n#endif", "a:2:5: error[E0106]"),
        ("#if 1 % 0\n#endif", "a:1:7: error[E0106]"),
        ("#define A (1+2)\n#define A (1 + 2)", "a:2:9: error[E0107]"),
        ("#undef GL_ES", "a:1:8: error[E0108]"),
        ("#define F(a, b) a\nF(1)", "a:2:1: error[E0109]"),
        ("#define F(a) a\nF(1", "a:2:1: error[E0109]"),
        ("#define F(a) a ## +\nF(x)", "a:2:1: error[E0110]"),
        ("#define F ## a", "a:1:11: error[E0110]"),
        ("#include <no.h>", "a:1:10: error[E0111]: cannot include `no.h`: no such file"),
        ("#if 1\n/* a", "a:2:1: error[E0112]"),
        ("#include \"self.h\"", "self.h:1:10: error[E0113]"),
        (&nested_calls, "a:2:515: error[E0113]"),
        (&nested_condition, "a:1:262: error[E0113]"),
    ] {
        let (_, messages) = run(source);
        assert!(messages.starts_with(expected) && messages.lines().count() == 1, "{source}\n{messages}");
    }
}

#[test]
fn a_macro_bomb_is_stopped() {
    for leaf in ["x", ""] {
        let levels: String = (1..60).map(|level| format!("#define A{level} A{0} A{0}\n", level - 1)).collect();
        let (shader, messages) = run(&format!("#define A0 {leaf}\n{levels}A59"));
        assert!(messages.contains("limit of 32 million") && !shader.is_complete, "{messages}");
    }
}

#[test]
fn the_text_reads_back_as_the_same_shader() {
    let source = "#version 450 core\n#extension GL_ARB_gpu_shader5 : enable\n#define N -\n#define F(x) x\n\n  a = -N F(b)c;\n\
                  #include \"outer.h\"\n#pragma shader_stage(vertex)\nF(1).x";
    let (shader, _) = run(source);
    let expected = "#version 450\n#extension GL_ARB_gpu_shader5 : enable\n\n\n\n  a = - - b c;\n#line 2 \"once.h\"\nonce\n\
                    #line 2 \"outer.h\"\nouter 2\n#line 8 \"a\"\n#pragma shader_stage(vertex)\n1 .x\n";
    assert_eq!(shader.text(), expected);
    assert_eq!(hash(&run(expected).0), hash(&shader));
    assert_ne!(hash(&run("a b").0), hash(&run("ab").0));
}

#[test]
fn stray_characters_read_back_as_they_were() {
    for source in ["a\\// comment\nb", "\u{feff}\u{feff}a"] {
        let (shader, _) = run(source);
        assert_eq!(hash(&run(&shader.text()).0), hash(&shader), "{source:?}");
    }
}

#[test]
fn a_skipped_group_ends_at_a_doubled_hash() {
    check(&[("#if 0\na\n##else\nb\n#endif", "b")]);
}
