//! The warnings that `check` reads from the graph.

use seedance::Source;
use seedance_tests::compiler;

use super::{setting, source};

const PIXEL: &str = "
    layout(binding = 0) uniform sampler2D map;
    layout(push_constant) uniform Push { int count; };
    layout(location = 0) in vec2 uv;
    layout(location = 1) flat in int kind;
    layout(location = 0) out vec4 color;
";

fn fragment(text: &str) -> Source {
    source("a.frag", &[PIXEL, text].concat())
}

fn codes(sources: &[Source]) -> Vec<String> {
    compiler().check_pipeline(sources).unwrap().iter().map(|warning| warning.code().to_owned()).collect()
}

#[test]
fn what_reaches_no_output_is_reported_by_check_alone() {
    let shader =
        fragment("void main() { [[semantic(EMISSION)]] vec3 glow = texture(map, uv).rgb; color = vec4(1.0); }");
    assert_eq!(codes(std::slice::from_ref(&shader)), ["W0802", "W0801"]);
    assert_eq!(compiler().compile(&shader).unwrap().warnings(), []);
}

#[test]
fn a_tagged_member_that_is_never_read_is_reported() {
    let shader = fragment(
        "layout(binding = 1) uniform Material { vec4 tint; [[semantic(ROUGHNESS)]] float roughness; };
         void main() { color = tint * texture(map, uv); }",
    );
    assert_eq!(codes(&[shader]), ["W0801"]);
}

#[test]
fn what_a_constant_switches_off_is_not_unused() {
    let shader = fragment(
        "const float STRENGTH = 0.0;
         void main() { [[semantic(EMISSION)]] vec4 glow = texture(map, uv); color = glow * STRENGTH; }",
    );
    assert_eq!(setting("EMISSION=0").check(&shader).unwrap(), []);
}

#[test]
fn stores_discards_and_shared_headers_are_not_unused() {
    let shader = fragment(
        "#include <common>
         layout(binding = 1, r32f) uniform image2D image;
         layout(binding = 2) buffer Log { int last; };
         layout(binding = 3, r32ui) uniform uimage2D counts;
         void main() {
             if (texture(map, uv).a < 0.5) discard;
             imageStore(image, ivec2(0), vec4(1.0));
             imageAtomicAdd(counts, ivec2(0), 1u);
             last = 1;
         }",
    );
    let common =
        |_: &seedance::Include<'_>| Ok(Some(Source::text("common", "layout(binding = 9) uniform sampler spare;")));
    assert_eq!(compiler().include_with(common).check(&shader).unwrap(), []);
}

#[test]
fn a_varying_that_the_next_stage_does_not_use_is_one_warning() {
    let vertex = "
        layout(binding = 1) uniform Kinds { int first; };
        layout(location = 0) out vec2 uv;
        layout(location = 1) out int kind;
        void main() { uv = vec2(0.0); kind = first; }";
    let sources = [source("a.vert", vertex), fragment("void main() { color = texture(map, uv); }")];
    let warnings = compiler().check_pipeline(&sources).unwrap();
    let messages: Vec<_> = warnings.iter().map(|warning| warning.message()).collect();
    assert_eq!(messages, ["the fragment shader makes no use of `kind`"]);
    assert_eq!(codes(&sources[..1]), [""; 0]);
}

fn diverges(body: &str) -> bool {
    let text = format!(
        "vec4 fetch(vec2 at) {{ return texture(map, at); }}
         float half_of(float x) {{ if (x < 0.0) return 0.0; return x * 0.5; }}
         void main() {{ color = textureLod(map, uv, 0.0); {body} }}"
    );
    match &codes(&[fragment(&text)])[..] {
        [] => false,
        found => found == ["W0804"] || panic!("{found:?} for {body}"),
    }
}

#[test]
fn derivatives_under_a_varying_condition_are_reported() {
    for body in [
        "if (uv.x > 0.5) color = texture(map, uv);",
        "if (uv.x > 0.5) color.x = fwidth(uv.y);",
        "if (color.a > 0.5) color = fetch(uv);",
        "if (gl_FragCoord.x > 9.0) return; color = texture(map, uv);",
        "for (int i = 0; i < 4; i++) { color += texture(map, uv + i); if (color.a > 1.0) break; }",
        "int n = 1; if (uv.x > 0.5) n = 2; if (n == 2) color = texture(map, uv);",
        "color = uv.x > 0.5 ? texture(map, uv) : vec4(0.0);",
    ] {
        assert!(diverges(body), "{body}");
    }
}

#[test]
fn derivatives_that_all_of_a_quad_reach_are_not() {
    for body in [
        "if (count > 0) color = texture(map, uv);",
        "if (kind > 0 && gl_FrontFacing) color = texture(map, uv);",
        "if (uv.x > 0.5) color = textureLod(map, uv, 1.0);",
        "if (uv.x > 0.5) color = texture(map, vec2(0.5));",
        "if (uv.x > 0.5) color.x = 1.0; color += texture(map, uv);",
        "if (uv.x > 0.5) discard; color = texture(map, uv);",
        "color.x = half_of(uv.x); if (half_of(count) > 1.0) color += texture(map, uv);",
        "for (int i = 0; i < count; i++) { color += texture(map, uv + i); if (color.a > 1.0) continue; color.x++; }",
        "if (texture(map, vec2(0.5)).a > 0.5) color = texture(map, uv);",
    ] {
        assert!(!diverges(body), "{body}");
    }
}
