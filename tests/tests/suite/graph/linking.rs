//! The stages of a pipeline, compiled together.

use seedance::{Compiler, Shader, Source};
use seedance_tests::{DEVICE, PLAIN_AND_OPTIMIZED, compiler};
use seedance_vulkan::{self as vulkan, Draw, Format, Image, Resource, Resources, Sampler, Shape, Topology};

use super::{bindings, setting, source};

const COVER: &str = "gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0, 0.0, 1.0);";

fn pair(vertex: &str, fragment: &str) -> [Source; 2] {
    let fragment = format!("layout(location = 0) out vec4 color;\n{fragment}");
    [source("a.vert", &vertex.replace("COVER", COVER)), source("a.frag", &fragment)]
}

fn variants(compiler: &Compiler, sources: &[Source]) -> [Vec<Shader>; 2] {
    PLAIN_AND_OPTIMIZED.map(|level| compiler.clone().optimization(level).compile_pipeline(sources).unwrap())
}

/// `shaders` are in order of stage.
fn pixel(shaders: &[Shader], resources: &Resources) -> [f32; 4] {
    let stage = |at: usize| vulkan::Shader::new(shaders[at].words());
    let draw = Draw::new(stage(0), stage(shaders.len() - 1), [1, 1]).target(Format::Rgba32Float);
    let draw = match shaders.len() {
        5 => draw.tessellation(stage(1), stage(2)).geometry(stage(3)).topology(Topology::Patches(3)),
        _ => draw,
    };
    DEVICE.run(&draw, resources).unwrap().color(0).unwrap()[0]
}

fn outputs(shader: &Shader) -> Vec<u32> {
    shader.reflection().outputs.iter().map(|output| output.location).collect()
}

#[track_caller]
fn assert_refused(sources: &[Source], code: &str, words: &str, files: &[&str]) {
    let error = compiler().compile_pipeline(sources).unwrap_err();
    let [only] = error.diagnostics() else { panic!("{error}") };
    assert_eq!(only.code(), code, "{error}");
    assert!(only.to_string().contains(words), "{error}");
    assert_eq!(only.labels().map(|label| label.location().file()).collect::<Vec<_>>(), files, "{error}");
}

#[test]
fn an_unread_varying_goes_with_the_work_behind_it() {
    let sources = pair(
        "layout(binding = 0) uniform sampler2D heights;
         layout(location = 0) in vec2 at;
         layout(location = 0) out float height;
         layout(location = 1) out float index;
         layout(location = 2) out float unmatched;
         void main() { COVER height = textureLod(heights, at, 0.0).r; unmatched = height; index = gl_InstanceIndex + 2; }",
        "layout(push_constant) uniform Push { float amount; };
         layout(location = 0) in float height;
         layout(location = 1) in float index;
         float twice(float x) { return x + x; }
         void main() { color = vec4(twice(index) + amount * twice(height)); }",
    );
    for shaders in variants(&compiler(), &sources) {
        assert_eq!((outputs(&shaders[0]), bindings(&shaders[0]).len()), (vec![0, 1], 1));
    }
    for shaders in variants(&setting("amount=0"), &sources) {
        assert_eq!((outputs(&shaders[0]), bindings(&shaders[0]).len()), (vec![1], 0));
        assert!(shaders[0].reflection().inputs.is_empty());
        assert_eq!(pixel(&shaders, &Resources::new()), [4.0; 4]);
    }
}

#[test]
fn a_constant_crosses_to_the_next_stage_unless_it_may_not_be_written() {
    let sources = pair(
        "layout(push_constant) uniform Push { float fog; };
         layout(location = 0) out Data { float always; float sometimes; } data;
         void main() { COVER data.always = fog; if (gl_InstanceIndex == 0) data.sometimes = 3.0; }",
        "layout(binding = 0) uniform sampler2D fog_map;
         layout(location = 0) in Data { float always; float sometimes; } data;
         void main() { color = vec4(data.sometimes); if (data.always > 0.0) color = texture(fog_map, vec2(0.0)); }",
    );
    for shaders in variants(&setting("fog=0"), &sources) {
        assert_eq!((bindings(&shaders[1]), outputs(&shaders[0])), (vec![], vec![0, 1]));
        assert_eq!(pixel(&shaders, &Resources::new()), [3.0; 4]);
    }
}

#[test]
fn captured_outputs_and_those_of_the_last_stage_stay() {
    let vertex = "
        layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out float captured;
        layout(location = 1) out float other;
        void main() { captured = 1.0; other = 2.0; }";
    let sources = pair(vertex, "void main() {}");
    let compiler = compiler();
    assert_eq!(outputs(&compiler.compile_pipeline(&sources).unwrap()[0]), [0]);
    assert_eq!(outputs(&compiler.compile_pipeline(&sources[..1]).unwrap()[0]), [0, 1]);
}

#[test]
fn five_stages_link_in_any_order() {
    let [vertex, fragment] = pair(
        "layout(location = 0) out float kept;
         layout(location = 1) out float lost;
         void main() { COVER kept = gl_InstanceIndex + 1; lost = gl_VertexIndex; }",
        "layout(location = 0) in float kept;
         layout(location = 1) in float lost;
         void main() { color = vec4(kept); }",
    );
    let inputs = "layout(location = 0) in float kept_in[]; layout(location = 1) in float lost_in[];";
    let plain = "layout(location = 0) out float kept; layout(location = 1) out float lost;";
    let control = "
        layout(vertices = 3) out;
        layout(location = 0) out float kept[];
        layout(location = 1) out float lost[];
        layout(location = 2) patch out float bonus;
        void main() {
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
            kept[gl_InvocationID] = kept_in[gl_InvocationID];
            lost[gl_InvocationID] = lost_in[gl_InvocationID];
            bonus = 10.0;
            gl_TessLevelInner[0] = gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = 1.0;
        }";
    let evaluation = "
        layout(triangles) in;
        layout(location = 2) patch in float bonus;
        void main() {
            gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
            kept = kept_in[0] + bonus;
            lost = lost_in[0];
        }";
    let geometry = "
        layout(triangles) in;
        layout(triangle_strip, max_vertices = 3) out;
        void main() {
            for (int i = 0; i < 3; i++) {
                gl_Position = gl_in[i].gl_Position;
                kept = kept_in[i] + 100.0;
                lost = lost_in[i];
                EmitVertex();
            }
        }";
    let sources = [
        fragment,
        source("a.geom", &[inputs, plain, geometry].concat()),
        source("a.tese", &[inputs, plain, evaluation].concat()),
        source("a.tesc", &[inputs, control].concat()),
        vertex,
    ];
    for mut shaders in variants(&compiler(), &sources) {
        shaders.reverse();
        assert_eq!(shaders[..4].iter().map(outputs).collect::<Vec<_>>(), [&[0][..], &[0, 2], &[0], &[0]]);
        assert_eq!(pixel(&shaders, &Resources::new()), [111.0; 4]);
    }
}

#[test]
fn opengl_style_stages_are_matched_by_name() {
    let vertex = "#version 330
        uniform sampler2D first;
        uniform float scale;
        uniform vec2 shared_value;
        out float a;
        out vec2 b;
        void main() {
            gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0);
            a = scale * textureLod(first, vec2(0.0), 0.0).r;
            b = shared_value;
        }";
    let fragment = "#version 330
        uniform sampler2D second;
        uniform sampler2D first;
        uniform float bias = 4.0;
        uniform vec2 shared_value;
        in vec2 b;
        in float a;
        out vec4 color;
        void main() { color = vec4(a, b.y + shared_value.x, texture(first, b).r + texture(second, b).r, bias); }";
    let texture = |value: f32| {
        let image = Image::new(Format::R32Float, Shape::D2 { width: 1, height: 1 }, &[value]);
        Resource::SampledTexture(image, Sampler::default())
    };
    let resources = Resources::new()
        .bind((0, 0), Resource::uniform_buffer(&[2.0f32, 0.0, 30.0, 400.0, 5.0, 0.0, 0.0, 0.0]))
        .bind((0, 1), texture(3.0))
        .bind((0, 2), texture(0.5));
    for shaders in variants(&compiler(), &[Source::text("a.vert", vertex), Source::text("a.frag", fragment)]) {
        let blocks = [0, 1].map(|stage| shaders[stage].reflection().bindings[0].block.clone().unwrap());
        assert_eq!(blocks[0], blocks[1]);
        assert!(blocks[0].member("bias").unwrap().initial_value.is_some());
        assert_eq!(pixel(&shaders, &resources), [6.0, 430.0, 3.5, 5.0]);
    }
}

#[test]
fn mismatched_varyings_show_both_sides() {
    let with = |output: &str, input: &str| {
        pair(&format!("{output}; void main() {{}}"), &format!("{input}; void main() {{ color.x = float(uv.x); }}"))
    };
    let (output, both) = ("layout(location = 0) out vec2 uv", ["a.frag", "a.vert"]);
    assert_refused(&with(output, "layout(location = 0) in vec3 uv"), "E0812", "is written as `vec2`", &both);
    assert_refused(&with(output, "layout(location = 0) flat in ivec2 uv"), "E0812", "is read as `ivec2`", &both);
    assert_refused(&with(output, "layout(location = 1) in vec2 uv"), "E0811", "is at location 0", &both);
    compiler().compile_pipeline(&with("layout(location = 0) out vec4 uv", "layout(location = 0) in vec2 uv")).unwrap();
    let unused = pair("void main() {}", "layout(location = 5) in vec2 uv; void main() {}");
    assert!(compiler().compile_pipeline(&unused).unwrap()[1].reflection().inputs.is_empty());
}

#[test]
fn mismatched_resources_show_both_sides() {
    let old = |vertex: &str, fragment: &str| {
        let text = |declarations| format!("#version 330\n{declarations}; void main() {{}}");
        [Source::text("a.vert", text(vertex)), Source::text("a.frag", text(fragment))]
    };
    let both = ["a.frag", "a.vert"];
    assert_refused(&old("uniform float t", "uniform vec2 t"), "E0813", "another type", &both);
    assert_refused(&old("uniform float t = 1.0", "uniform float t = 2.0"), "E0813", "another initial value", &both);
    assert_refused(&old("uniform sampler2D t", "uniform samplerCube t"), "E0813", "another type", &both);
    let kinds = pair(
        "layout(binding = 0) uniform Camera { vec4 at; }; void main() { gl_Position = at; }",
        "layout(binding = 0) uniform sampler2D map; void main() { color = texture(map, vec2(0.0)); }",
    );
    assert_refused(&kinds, "E0813", "a uniform buffer in the vertex shader", &both);
}

#[test]
fn not_every_set_of_shaders_is_a_pipeline() {
    let empty = |name| source(name, "void main() {}");
    assert_refused(&[empty("a.vert"), empty("b.vert")], "E0810", "two vertex shaders", &["b.vert", "a.vert"]);
    assert_refused(&[empty("a.vert"), empty("a.comp")], "E0810", "compute", &["a.comp"]);
    let control = source("a.tesc", "layout(vertices = 3) out; void main() {}");
    assert_refused(&[empty("a.vert"), control], "E0810", "no tessellation evaluation", &["a.tesc"]);
    assert!(compiler().compile_pipeline(&[]).unwrap().is_empty());
}

#[test]
fn errors_in_one_stage_do_not_hide_those_in_the_next() {
    let error = compiler().compile_pipeline(&pair("void main() { a; }", "void main() { b; }")).unwrap_err();
    assert_eq!(error.errors().map(|it| it.location().unwrap().file()).collect::<Vec<_>>(), ["a.vert", "a.frag"]);
}
