//! What a language cannot express is an error at its line.

use seedance::Source;
use seedance::translation::Language::{self, Hlsl, Msl, Wgsl};
use seedance_tests::compiler;

use super::{LANGUAGES, translate};

/// The stage, the declarations, the body of `main`, the languages that refuse it, and their error's line and words.
type Case = (&'static str, &'static str, &'static str, &'static [Language], u32, &'static str);

const DECLARATION: u32 = 3;
const MAIN: u32 = 4;
const BODY: u32 = 5;

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("geom", "layout(points) in; layout(points, max_vertices = 1) out;", "", &LANGUAGES, MAIN, "the geometry stage"),
    ("vert", "", "gl_PointSize = 8.0;", &[Wgsl, Hlsl], BODY, "`gl_PointSize`"),
    ("vert", "", "gl_PointSize = 1.0;", &[], 0, ""),
    ("vert", "", "gl_ClipDistance[0] = 1.0;", &[Hlsl], BODY, "`gl_ClipDistance`"),
    ("frag", "", "o.xy = gl_PointCoord;", &[Wgsl, Hlsl], BODY, "`gl_PointCoord`"),
    ("frag", "layout(early_fragment_tests) in;", "", &[Wgsl], MAIN, "`early_fragment_tests`"),
    ("frag", "", "o.x = float(double(gl_FragCoord.x) / 3.0lf);", &[Msl], BODY, "a `double`"),
    ("frag", "layout(binding = 0) uniform sampler2D s;",
        "o.xy = textureQueryLod(s, o.xy);", &LANGUAGES, BODY, "`textureQueryLod`"),
    ("frag", "layout(binding = 0) uniform usampler2D s;",
        "o = texture(s, o.xy);", &LANGUAGES, BODY, "a texture of integers"),
    ("frag", "layout(binding = 0) uniform sampler2DShadow s;",
        "o.x = textureLod(s, o.xyz, 1.0);", &LANGUAGES, BODY, "a comparison"),
    ("frag", "layout(binding = 0) uniform samplerBuffer s;",
        "o = texelFetch(s, 0);", &LANGUAGES, DECLARATION, "a texel buffer"),
    ("frag", "layout(binding = 0) writeonly uniform image2D i;",
        "imageStore(i, ivec2(0), o);", &LANGUAGES, DECLARATION, "without a format"),
    ("frag", "layout(binding = 0, r32i) uniform iimage2D i;",
        "o.x = imageAtomicAdd(i, ivec2(0), 1);", &LANGUAGES, BODY, "gives back a texel"),
    ("frag", "layout(binding = 0, r32i) uniform iimage2D i;", "imageAtomicAdd(i, ivec2(0), 1);", &[], 0, ""),
    ("frag", "layout(binding = 0) buffer A { float a; }; layout(binding = 0) buffer B { int b; };",
        "a = b;", &LANGUAGES, DECLARATION, "`B` shares with `A`"),
    ("frag", "layout(binding = 0) uniform sampler2D s; layout(binding = 500) uniform U { vec2 u; };",
        "o = texture(s, u);", &[Wgsl], DECLARATION, "binding 500"),
    ("frag", "layout(binding = 0) uniform sampler1D s;", "o = texture(s, o.x, 1.0);", &LANGUAGES, BODY, "this code"),
    ("frag", "layout(binding = 0) uniform sampler1D s;",
        "o = textureOffset(s, o.x, 1);", &[Wgsl, Msl], BODY, "an offset"),
    ("comp", "", "if (gl_LocalInvocationIndex == 0u) memoryBarrierShared();", &[Wgsl, Msl], BODY, "a memory barrier"),
];

fn source(stage: &str, declarations: &str, body: &str) -> Source {
    let output = if stage == "frag" { "layout(location = 0) out vec4 o;" } else { "" };
    Source::text(format!("a.{stage}"), format!("#version 450\n{output}\n{declarations}\nvoid main() {{\n{body}\n}}"))
}

#[test]
fn each_is_refused_at_its_line_and_only_where_it_must_be() {
    for &(stage, declarations, body, refusing, line, words) in CASES {
        let source = source(stage, declarations, body);
        for language in LANGUAGES {
            let outcome = compiler().translate(&source, language);
            assert_eq!(
                outcome.is_err(),
                refusing.contains(&language),
                "{language:?}: {declarations} {body}: {outcome:?}"
            );
            let Err(error) = outcome else { continue };
            let diagnostic =
                error.diagnostics().iter().find(|it| it.code() == "E0060").unwrap_or_else(|| panic!("{error}"));
            assert!(diagnostic.message().contains(words), "{error}");
            assert_eq!(diagnostic.location().map(|place| place.line()), Some(line), "{error}");
        }
    }
}

#[test]
fn losing_precise_is_a_warning() {
    let source = source("frag", "", "precise float sum = gl_FragCoord.x * 3.0 + 1.0; o.x = sum;");
    let shader = translate(&compiler(), &source, Wgsl);
    let found: Vec<_> = shader.warnings().iter().map(|it| (it.code(), it.location().unwrap().line())).collect();
    assert_eq!(found, [("W0060", BODY)]);
}
