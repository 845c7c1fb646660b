//! What is written, and under which name.

use crate::scratch::*;

const PRAGMA: &str = "#version 450\n#pragma shader_stage(compute)\nvoid main() {}\n";

#[test]
fn outputs_have_the_names_that_glslc_gives_them() {
    for (line, expected) in [
        ("in/a.vert", "a.spv in"),
        ("-c in/a.vert in/b.frag.glsl in/c.txt", "a.vert.spv b.frag.spv c.spv in"),
        ("in/a.vert in/c.txt -S", "a.vert.spvasm c.spvasm in"),
        ("--emit=asm in/a.vert", "a.vert.spvasm in"),
        ("--emit=wgsl in/a.vert in/c.txt", "a.vert.wgsl c.wgsl in"),
        ("--emit=msl --link in/a.vert in/b.frag.glsl", "a.vert.metal b.frag.metal in"),
        ("--emit=hlsl in/a.vert", "a.vert.hlsl in"),
        ("-o first -c in/a.vert -olast", "in last"),
    ] {
        let scratch = Scratch::new(&[("in/a.vert", EMPTY), ("in/b.frag.glsl", EMPTY), ("in/c.txt", PRAGMA)]);
        scratch.succeeds(line);
        assert_eq!(scratch.listing(), expected, "{line}");
    }
}

#[test]
fn every_format_holds_the_same_words() {
    let scratch = Scratch::new(&[("a.frag", EMPTY)]);
    scratch.succeeds("a.frag");
    let binary = scratch.read("a.spv");
    assert_eq!(binary[..4], MAGIC);
    assert_eq!(silent(scratch.run("a.frag -mfmt=bin -o -")), binary);

    let numbers = scratch.prints("a.frag -mfmt=num -o -");
    let word = |text: &str| u32::from_str_radix(text.trim().strip_prefix("0x").unwrap(), 16).unwrap();
    assert_eq!(numbers.split(',').flat_map(|text| word(text).to_le_bytes()).collect::<Vec<_>>(), binary);
    assert_eq!(scratch.prints("a.frag -mfmt=c -o -"), format!("{{{}}}\n", numbers.trim_end()));
}

#[test]
fn text_goes_to_standard_output() {
    let scratch = Scratch::new(&[("a.txt", "int a = N;"), ("b.txt", "int b;"), ("c.frag", EMPTY)]);
    assert_eq!(scratch.prints("-E -S -DN=2 a.txt b.txt"), "int a = 2;\nint b;\n");
    assert_has(&scratch.prints("--emit=ir c.frag"), "fragment");
    assert_eq!(scratch.listing(), "a.txt b.txt c.frag");
}

#[test]
fn standard_input_is_a_shader() {
    let scratch = Scratch::new(&[("a.comp", EMPTY), ("main.h", "void main() {}")]);
    let piped = scratch.run_with_input("-fshader-stage=compute - -o -", "#version 450\n#include \"main.h\"");
    assert_eq!(silent(piped), silent(scratch.run("a.comp -o -")));
    assert_has(&said(scratch.run_with_input("-fshader-stage=frag -", BROKEN), 1), "<stdin>:2:25");
}

#[test]
fn the_bytes_depend_on_neither_the_folder_nor_the_threads() {
    let shader =
        |n| format!("#version 450\nlayout(location = 0) out int o;\n#include \"h\"\nvoid main() {{ o = {n}; }}");
    let names: Vec<_> = (0..8).map(|n| format!("{n}.frag")).collect();
    let outputs = ["-j1", "-j4"].map(|jobs| {
        let scratch = Scratch::new(&[("h", "")]);
        names.iter().enumerate().for_each(|(n, name)| scratch.write(name, &shader(n)));
        scratch.succeeds(&format!("-c -g {jobs} {}", names.join(" ")));
        names.iter().map(|name| scratch.read(format!("{name}.spv"))).collect::<Vec<_>>()
    });
    assert_eq!(outputs[0], outputs[1]);
    assert_ne!(outputs[0][0], outputs[0][1]);
}

#[test]
fn the_last_of_two_namesakes_gets_the_output() {
    let scratch = Scratch::new(&[("x/a.frag", EMPTY), ("y/a.frag", PRAGMA)]);
    assert_has(&scratch.says("-S -j2 x/a.frag y/a.frag"), "`y/a.frag` replaces `x/a.frag`");
    assert_has(&scratch.text("a.frag.spvasm"), "GLCompute");
}

#[test]
fn a_failure_keeps_the_earlier_output_and_does_not_stop_the_rest() {
    let scratch = Scratch::new(&[("a.frag", BROKEN), ("a.frag.spv", "earlier"), ("b.frag", EMPTY)]);
    scratch.fails("-c -MD a.frag b.frag");
    assert_eq!(scratch.text("a.frag.spv"), "earlier");
    assert_eq!(scratch.listing(), "a.frag a.frag.spv b.frag b.frag.spv b.frag.spv.d");
}

#[test]
fn an_output_and_its_dependency_file_change_together_or_not_at_all() {
    let scratch = Scratch::new(&[("a.frag", EMPTY), ("old", "earlier")]);
    assert_has(&scratch.fails("a.frag -MD -MF nowhere/a.d -o old"), "cannot write `nowhere/a.d`");
    assert_has(&scratch.fails("a.frag -MD -MF old -o nowhere/a.spv"), "cannot write `nowhere/a.spv`");
    assert_eq!([scratch.text("old"), scratch.listing()], ["earlier", "a.frag old"]);
}

#[test]
fn no_input_is_overwritten() {
    let text = "#version 450\n#include \"main.h\"\n";
    let scratch = Scratch::new(&[("a.frag", text), ("main.h", "void main() {}")]);
    for line in ["a.frag -o ./a.frag", "a.frag -E -o main.h", "a.frag -MD -MF a.frag", "reflect a.frag -o a.frag"] {
        assert_has(&scratch.fails(line), "it is an input");
    }
    assert_eq!([scratch.text("a.frag"), scratch.text("main.h")], [text, "void main() {}"]);
    assert_eq!(scratch.listing(), "a.frag main.h");
}
