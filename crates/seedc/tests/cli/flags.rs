//! Each flag reaches the compiler.

use crate::scratch::*;

#[test]
fn the_stage_comes_from_a_flag_then_a_pragma_then_the_name() {
    let pragma = "#version 450\n#pragma shader_stage(compute)\nvoid main() {}\n";
    let scratch = Scratch::new(&[("a.frag", EMPTY), ("pragma.frag", pragma), ("a.glsl", EMPTY)]);
    for (line, model) in [
        ("a.frag", "Fragment"),
        ("pragma.frag", "GLCompute"),
        ("-fshader-stage=comp -fshader-stage=vertex pragma.frag", "Vertex"),
        ("a.frag -fshader-stage=vert", "Fragment"),
        ("a.glsl -fshader-stage=vert", "Vertex"),
    ] {
        assert_has(&scratch.assembly(line), &format!("OpEntryPoint {model}"));
    }
    assert_has(&scratch.fails("a.glsl"), "the stage of `a.glsl` is not known");
}

#[test]
fn macros_change_in_order() {
    let scratch = Scratch::new(&[("a", "[A,B,C,F(3)]")]);
    assert_eq!(scratch.prints("-E a -UA -DA=1 -D B=2 -UB -DC=x -DC '-DF(n)=n==n'"), "[1,B,,3 == 3]\n");
}

#[test]
fn includes_are_found_beside_the_file_and_then_in_order() {
    let shader = "#include \"x\"\n#include <x>\n#include \"y\"\n";
    let files = [("s/a", shader), ("s/x", "beside"), ("1/x", "first"), ("2/x", "second"), ("2/y", "only")];
    let text = Scratch::new(&files).prints("-E s/a -I1 -I 2");
    assert_eq!(text.lines().filter(|line| !line.starts_with('#')).collect::<String>(), "besidefirstonly");
}

#[test]
fn the_target_sets_the_version_of_spirv() {
    let scratch = Scratch::new(&[("a.frag", EMPTY)]);
    let minor = |flags: &str| silent(scratch.run(&format!("a.frag -o - {flags}")))[5];
    let environments = ["", "1.0", "1.1", "1.2", "1.3", "1.4"];
    assert_eq!(environments.map(|version| minor(&format!("--target-env=vulkan{version}"))), [0, 0, 3, 5, 6, 6]);
    for version in 0..=6 {
        assert_eq!(minor(&format!("--target-spv=spv1.{version} --target-env=vulkan1.1")), version);
    }
}

#[test]
fn the_last_optimization_flag_counts() {
    let text = "#version 450\nlayout(binding = 7) uniform sampler2D unused;\nvoid main() {}\n";
    let scratch = Scratch::new(&[("a.frag", text)]);
    let keeps = |flags| scratch.assembly(&format!("a.frag {flags}")).contains("Binding 7");
    assert_eq!(["", "-O -O0", "-Os -O0", "-O -fpreserve-bindings"].map(keeps), [true; 4]);
    assert_eq!(["-O", "-Os", "-O0 -O -O", "-O0 -O -Os"].map(keeps), [false; 4]);
}

#[test]
fn flags_change_the_module() {
    let text = "#version 450\nlayout(location = 0) in vec4 p;\nvoid main() { gl_Position = max(p, 0.0); }\n";
    let scratch = Scratch::new(&[("a.vert", text)]);
    for (flag, sign) in [
        ("-g", "OpLine"),
        ("-finvert-y", "OpFNegate"),
        ("-fnan-clamp", "NMax"),
        ("-fentry-point=start", "\"start\""),
        ("-std=310es", "OpSource ESSL 310"),
    ] {
        assert_lacks(&scratch.assembly("a.vert -x glsl -fhlsl-iomap"), sign);
        assert_has(&scratch.assembly(&format!("a.vert -w {flag}")), sign);
    }
}

#[test]
fn bindings_and_locations_are_assigned_only_on_request() {
    let text = "#version 450\nuniform sampler2D t;\nout vec4 color;\nvoid main() { color = texture(t, vec2(0)); }\n";
    let scratch = Scratch::new(&[("a.frag", text)]);
    scratch.fails("a.frag -fauto-bind-uniforms");
    scratch.fails("a.frag -fauto-map-locations");
    scratch.succeeds("a.frag -fauto-bind-uniforms -fauto-map-locations");
    scratch.succeeds("a.frag --relaxed");
}

#[test]
fn validation_needs_a_validator() {
    let scratch = Scratch::new(&[("a.frag", EMPTY)]);
    let without_path = |line| scratch.command(line).env("PATH", scratch.path("nowhere")).output().unwrap();
    assert_has(&scratch.says("a.frag --verbose --validate=required --no-validate"), ", not validated");
    if cfg!(feature = "bundled-validator") {
        assert_has(&said(without_path("a.frag --verbose --validate=required"), 0), ", validated");
    } else {
        assert_has(&said(without_path("a.frag --verbose"), 0), ", not validated");
        assert_has(&said(without_path("a.frag --validate=required"), 1), "could not be validated");
    }
}

#[test]
fn response_files_nest() {
    let files = [("a b", "X Y"), ("outer", "-E \"-DX=1 + 2\"\r\n@inner\r\n"), ("inner", "'a b'"), ("loop", "@loop")];
    let scratch = Scratch::new(&files);
    assert_eq!(scratch.prints("@outer -DY=3"), "1 + 2 3\n");
    assert_has(&scratch.fails("@loop"), "does one name itself?");
}

#[test]
fn bad_command_lines_are_refused_and_write_nothing() {
    let scratch = Scratch::new(&[("a.frag", EMPTY), ("b.frag", EMPTY)]);
    for (line, complaint) in [
        ("", "no input files"),
        ("missing.frag", "cannot read `missing.frag`"),
        ("@missing", "cannot read the response file `missing`"),
        ("chek a.frag", "`chek` is neither a file nor a command"),
        ("a.frag b.frag", "use -c"),
        ("-c a.frag b.frag -o x", "several inputs"),
        ("-c - -", "only once"),
        ("a.frag -o", "a value is required"),
        ("a.frag -MF x", "need -M or -MD"),
        ("a.frag -M -MD", "'-M' cannot be used with '-MD'"),
        ("a.frag -MD -MF x -o x", "the same file"),
        ("a.frag -S -mfmt=c", "-mfmt applies only"),
        ("a.frag -O3", "'-O3'"),
        ("a.frag -j0", "--jobs"),
        ("a.frag -std=451", "a version of GLSL"),
        ("a.frag -fentry-point=", "the entry point cannot be named"),
        ("a.frag --target-env=opengl", "only vulkan1.0 to vulkan1.4"),
        ("a.frag --emit=wgsl -mfmt=c", "-mfmt applies only to a SPIR-V binary"),
        ("a.frag -fubo-binding-base 4", "`-fubo-binding-base` is not supported"),
        ("-x hlsl a.frag", "only glsl"),
        ("a.hlsl", ".hlsl input is not supported"),
    ] {
        assert_has(&scratch.fails(line), complaint);
    }
    assert_eq!(scratch.listing(), "a.frag b.frag");
}
