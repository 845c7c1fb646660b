//! `run`, on a device and in the interpreter.

use seedance_run::Picture;
use serde_json::{Value, json};

use crate::scratch::*;

const BOTH_WAYS: [&str; 2] = ["", "--cpu"];

fn fragment(declarations: &str, color: &str) -> String {
    format!(
        "#version 450
        {declarations}
        layout(location = 0) in vec2 uv;
        layout(location = 0) out vec4 color;
        void main() {{ color = {color}; }}"
    )
}

fn picture(scratch: &Scratch, name: &str) -> Picture {
    Picture::from_png(&scratch.read(name)).unwrap()
}

const SUMS: &str = "#version 450
    layout(local_size_x = 2) in;
    struct Light { vec2 at; bool lit; };
    layout(binding = 0) uniform Frame { float scale; mat2 turn; Light lights[2]; } frame;
    layout(push_constant) uniform Push { uint scale; } push;
    layout(binding = 1) readonly buffer In { int terms[]; };
    layout(binding = 2) buffer Out { Light light; mat2 turn; float huge; int sums[]; };
    void main() {
        uint id = gl_GlobalInvocationID.x;
        sums[id] = terms[id] * int(push.scale) + terms.length();
        light = frame.lights[1];
        turn = frame.turn;
        huge = frame.scale;
    }";

#[test]
fn uv_runs_from_the_top_left() {
    let scratch = Scratch::new(&[("src/a.frag", &fragment("", "vec4(uv, 2.0, 0.2)"))]);
    for way in BOTH_WAYS {
        scratch.succeeds(&format!("run src/a.frag --size 4x2 {way}"));
        let picture = picture(&scratch, "a.frag.png");
        assert_eq!(picture.size(), [4, 2]);
        assert_eq!([picture.pixel([0, 0]), picture.pixel([3, 1])], [[32, 64, 255, 51], [223, 191, 255, 51]]);
    }
}

#[test]
fn opengl_style_uniforms_have_their_initial_values_and_the_resolution() {
    let text = "uniform vec2 u_resolution; uniform float red = 0.2, green = 0.2;
        void main() { gl_FragColor = vec4(red, green, u_resolution / 255.0); }";
    let scratch = Scratch::new(&[("a.frag", &format!("#version 120\n{text}"))]);
    for way in BOTH_WAYS {
        scratch.succeeds(&format!("run a.frag -o out.png --size 3x5 --uniform green=0.4 {way}"));
        assert_eq!(picture(&scratch, "out.png").pixel([0, 0]), [51, 102, 3, 5]);
    }
}

#[test]
fn a_texture_comes_from_a_png() {
    let scratch =
        Scratch::new(&[("a.frag", &fragment("layout(binding = 3) uniform sampler2D map;", "texture(map, uv)"))]);
    let input = Picture::from_fn([4, 2], |[x, y]| [x as u8 * 60, y as u8 * 200, 7, 100]);
    std::fs::write(scratch.path("in.png"), input.to_png()).unwrap();
    for way in BOTH_WAYS {
        scratch.succeeds(&format!("run a.frag -O --texture map=in.png --size 4x2 -o out.png {way}"));
        assert_eq!(picture(&scratch, "out.png"), input);
    }
    assert_has(&scratch.fails("run a.frag --texture nap=in.png"), "there is no texture `nap`; did you mean `map`?");
    assert_has(&scratch.fails("run a.frag --texture map=a.frag"), "cannot read `a.frag` as PNG");
    assert_has(&scratch.fails("run a.frag --cpu --size 2x2 --texture map=in.png -o in.png"), "in.png");
    assert_eq!(picture(&scratch, "in.png"), input);
}

#[test]
fn a_compute_shader_covers_its_image() {
    let text = "#version 450
        layout(local_size_x = 4, local_size_y = 4) in;
        layout(binding = 0, rgba16f) uniform writeonly image2D target;
        void main() { imageStore(target, ivec2(gl_GlobalInvocationID), vec4(gl_GlobalInvocationID, 255) / 255.0); }";
    let scratch = Scratch::new(&[("a.comp", text)]);
    for way in BOTH_WAYS {
        scratch.succeeds(&format!("run a.comp --size 9x5 {way}"));
        assert_eq!(picture(&scratch, "a.comp.png"), Picture::from_fn([9, 5], |[x, y]| [x as u8, y as u8, 0, 255]));
    }
}

#[test]
fn buffers_are_printed_as_json() {
    let scratch = Scratch::new(&[("a.comp", SUMS)]);
    let values = "--uniform terms=1,-2,3,4,5 --uniform Push.scale=0x10 --uniform frame.scale=inf \
        --uniform lights[1].at=0.1 --uniform frame.lights[1].lit=true";
    for way in BOTH_WAYS {
        let printed: Value =
            serde_json::from_str(&scratch.prints(&format!("run a.comp --groups 2 {values} {way}"))).unwrap();
        let light = json!({ "at": [0.1, 0.1], "lit": true });
        let out = json!({ "light": light, "turn": [[1.0, 0.0], [0.0, 1.0]], "huge": "inf", "sums": [21, -27, 53, 69] });
        assert_eq!(printed, json!({ "Out": out }));
    }
}

#[test]
fn what_does_not_fit_is_explained() {
    let separate = "layout(binding = 0) uniform texture2D map; layout(binding = 1) uniform samplerShadow compare;";
    let scratch = Scratch::new(&[
        ("a.comp", SUMS),
        ("a.vert", EMPTY),
        ("many.frag", &fragment("layout(binding = 0) uniform sampler2DMS map;", "texelFetch(map, ivec2(0), 0)")),
        ("shadow.frag", &fragment(separate, "vec4(texture(sampler2DShadow(map, compare), uv.xyx))")),
    ]);
    for (arguments, message) in [
        ("a.vert", "only fragment and compute shaders run"),
        ("many.frag", "a multisampled image (`map`)"),
        ("shadow.frag", "a separate texture and sampler"),
        ("a.comp -o out.png", "writes no color and no image"),
        ("a.comp --size 0x4", "1 to 8192 pixels"),
        ("a.comp --size 64", "such as 640x360"),
        ("a.comp --groups 0", "1 to 65535 workgroups"),
        ("a.comp --groups 65535x65535", "more than 256 MiB"),
        ("a.comp --uniform scale=1", "could be `frame.scale` or `Push.scale`"),
        ("a.comp --uniform term=1", "did you mean `terms`?"),
        ("a.comp --uniform frame.turn=1,2", "takes 4 numbers, not 2"),
        ("a.comp --uniform lights[2].at=1", "an array of 2 has no element 2"),
        ("a.comp --uniform lights[0].size=1", "there is no member `size`; there are: at, lit"),
        ("a.comp --uniform huge[0]=1", "`[0]` names no element"),
        ("a.comp --uniform Push.scale=-1", "`-1` is not a valid u32"),
    ] {
        assert_has(&scratch.fails(&format!("run {arguments}")), message);
    }
    assert_eq!(scratch.listing(), "a.comp a.vert many.frag shadow.frag");
}

#[test]
fn without_a_device_the_interpreter_is_offered() {
    let scratch = Scratch::new(&[("a.frag", &fragment("", "vec4(1)"))]);
    let without_drivers = |line| {
        let variables = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, scratch.path("none.json")));
        scratch.command(line).envs(variables).output().unwrap()
    };
    let message = said(without_drivers("run a.frag"), 1);
    assert_has(&message, "no Vulkan 1.3 device was found");
    assert_has(&message, "`--cpu` runs without Vulkan");
    silent(without_drivers("run a.frag --cpu --size 2x2"));
    assert_eq!(picture(&scratch, "a.frag.png").pixels(), [[255; 4]; 4]);
}

const SCALE: &str = "#version 450
    layout(local_size_x = 2) in;
    layout(constant_id = 0) const int FACTOR = 1;
    layout(binding = 0) buffer Numbers { int numbers[]; };
    layout(binding = 1) uniform Frame { int term; } frame;
    void main() { numbers[gl_GlobalInvocationID.x] = numbers[gl_GlobalInvocationID.x] * FACTOR + frame.term + MORE; }";

#[test]
fn buffers_come_from_files() {
    let scratch = Scratch::new(&[("a.comp", SCALE), ("three", "\x01\0\0\0\x02\0\0\0\x03\0\0\0"), ("short", "\x01")]);
    for way in BOTH_WAYS {
        assert_has(
            &scratch.prints(&format!("run a.comp -DMORE=0 --buffer Numbers=three --uniform term=10 {way}")),
            "[11, 12, 3]",
        );
    }
    assert_has(&scratch.fails("run a.comp -DMORE=0 --buffer frame=short"), "`frame` takes 4 bytes, not 1");
    assert_has(&scratch.fails("run a.comp -DMORE=0 --buffer Number=three"), "did you mean `Numbers`?");
}

#[test]
fn a_variant_of_a_pipeline_runs() {
    let manifest = "[pipeline.scale]\nstages = ['a.comp']\nspecialize.FACTOR = 3\nvariants.defines.MORE = [0, 100]";
    let scratch = Scratch::new(&[("a.comp", SCALE), ("Seedance.toml", manifest)]);
    assert_has(&scratch.prints("run --pipeline scale --uniform numbers=1,2"), "[3, 6]");
    assert_has(&scratch.prints("run --pipeline scale --uniform numbers=1,2 --variant MORE=100"), "[103, 106]");
    assert_has(&scratch.fails("run --pipeline scale --variant MORE=1"), "`MORE` is one of 0, 100");
    assert_has(&scratch.fails("run --pipeline sale"), "there are: scale");
    assert_has(&scratch.fails("run --pipeline scale -DA"), "options from the manifest");
}

#[test]
fn a_named_device_is_profiled() {
    let scratch = Scratch::new(&[("a.comp", SCALE)]);
    let report = scratch.says("run a.comp -DMORE=0 --groups 4 --device lavapipe --profile -o a.json");
    assert_has(&report, "the median of 11 runs on llvmpipe");
    assert_has(&report, "Invocations 8 compute");
    assert_has(&scratch.fails("run a.comp -DMORE=0 --device abacus"), "no Vulkan 1.3 device is named `abacus`");
}
