//! `init` and `build`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::scratch::*;

const MANIFEST: &str = "project.validate = 'off'
[pipeline.fill]
stages = ['fill.comp']
variants.defines.N = [1, 2, 3]

[pipeline.idle]
stages = ['idle.comp']
";

const FILL: &str = "#version 450
#include \"the step.glsl\"
layout(binding = 0) buffer Data { uint data[]; };
void main() { data[0] = N * STEP; }
";

pub(crate) fn project() -> Scratch {
    Scratch::new(&[
        ("Seedance.toml", MANIFEST),
        ("fill.comp", FILL),
        ("the step.glsl", "#define STEP 2\n"),
        ("idle.comp", EMPTY),
    ])
}

#[test]
fn init_starts_a_project_that_builds() {
    let scratch = Scratch::new(&[]);
    assert_has(&scratch.says("init game"), "with 1 pipeline;");
    assert_has(&scratch.says("build --manifest game"), "Built 1 pipeline (0 unchanged), 1 variant, in ");
    scratch.succeeds("blob verify game/target/shaders/triangle.seedblob");
    assert_has(&scratch.fails("init game"), "exists already");
}

#[test]
fn init_finds_the_shaders_that_are_there() {
    let names =
        ["a/lit.frag", "a/lit.vert.glsl", "a/lit.comp", "b/lit.frag", "it's \"odd\".comp", "common.glsl", ".a.frag"];
    let scratch = Scratch::new(&names.map(|name| (name, EMPTY)));
    assert_has(&scratch.says("init"), "with 4 pipelines;");
    assert_has(&scratch.text("Seedance.toml"), "[pipeline.lit]\nstages = [\"a/lit.vert.glsl\", \"a/lit.frag\"]\n");
    scratch.succeeds("build -q");
}

#[test]
fn a_second_build_has_nothing_to_do() {
    let scratch = project();
    assert_has(&scratch.says("build -v"), "checked 4 sources, compiled 4 variants");
    let said = scratch.says("build -v");
    for part in ["compiled 0 variants", "kept `target/shaders/fill.seedblob`", "(2 unchanged)"] {
        assert_has(&said, part);
    }
    assert_has(&scratch.says("build -v --no-cache"), "compiled 4 variants");
}

#[test]
fn the_manifest_is_found_further_up_and_errors_name_files_from_here() {
    let scratch = project();
    scratch.succeeds("build -q");
    let before = scratch.read("target/shaders/fill.seedblob");
    scratch.write("the step.glsl", "#define STEP 2\nfloat a = b;\n");
    let said = said(scratch.command("build").current_dir(scratch.path("target")).output().unwrap(), 1);
    assert_eq!(said.matches("../the step.glsl:2:11").count(), 1, "{said}");
    assert_has(&said, "could not build 1 of 2 pipelines");
    assert_eq!(scratch.read("target/shaders/fill.seedblob"), before);
}

#[test]
fn a_damaged_output_is_written_again() {
    let scratch = project();
    scratch.succeeds("build -q --out out");
    let whole = scratch.read("out/fill.seedblob");
    fs::write(scratch.path("out/fill.seedblob"), [&whole[..99], &[!whole[99]], &whole[100..]].concat()).unwrap();
    scratch.succeeds("build -q --out out");
    assert_eq!(scratch.read("out/fill.seedblob"), whole);
}

#[test]
fn the_depfile_lists_every_input() {
    let scratch = project();
    scratch.succeeds("build -q --out out --depfile out.d");
    let rule = "out/fill.seedblob out/idle.seedblob: Seedance.toml fill.comp idle.comp the\\ step.glsl\n";
    assert_eq!(scratch.text("out.d"), rule);
}

/// A limit on the size of files has the system kill the process partway through its first large one.
#[cfg(unix)]
#[test]
fn a_build_that_is_killed_while_it_writes_does_no_harm() {
    use std::os::unix::process::ExitStatusExt;

    let scratch = project();
    scratch.succeeds("build -q --out out");
    for (step, flags, folder) in [(3, "", ".cache"), (4, "--no-cache", "out")] {
        let old = scratch.read("out/fill.seedblob");
        scratch.write("the step.glsl", &format!("#define STEP {step}\n"));
        let mut shell = Command::new("sh");
        shell
            .arg("-c")
            .arg(format!("ulimit -c 0; ulimit -f 1; exec \"$0\" build --out out --cache-dir .cache {flags}"));
        let killed = shell.arg(env!("CARGO_BIN_EXE_seedc")).current_dir(scratch.path("")).output().unwrap();
        assert!(killed.status.signal().is_some(), "{killed:?}");
        let mut sizes = scratch.path(folder).read_dir().unwrap().map(|entry| entry.unwrap().metadata().unwrap().len());
        assert!(sizes.any(|size| size == 512 || size == 1024), "no file in {folder} was cut short");
        assert_eq!(scratch.read("out/fill.seedblob"), old);

        scratch.succeeds("build -q --out out");
        scratch.succeeds("build -q --out fresh --no-cache");
        assert_eq!(scratch.read("out/fill.seedblob"), scratch.read("fresh/fill.seedblob"));
    }
}

#[test]
fn watch_builds_after_each_save() {
    let scratch = project();
    let mut child = scratch.command("build --watch --out out").stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut after_saving = |text: Option<&str>| {
        // As an editor does it, so that the empty file is never seen.
        if let Some(text) = text {
            scratch.write("draft", text);
            fs::rename(scratch.path("draft"), scratch.path("the step.glsl")).unwrap();
        }
        let summary = lines.find(|line| line.contains("pipelines")).unwrap_or_default();
        (summary, fs::read(scratch.path("out/fill.seedblob")).ok())
    };
    let [first, broken, mended] = [None, Some("#error\n"), Some("#define STEP 5\n")].map(&mut after_saving);
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_has(&broken.0, "could not build 1 of 2");
    assert_has(&mended.0, "Built 2 pipelines (1 unchanged)");
    assert!(first.1.is_some() && broken.1 == first.1 && mended.1 != first.1);
}

#[test]
fn the_cmake_example_follows_includes() {
    let (scratch, example) = (Scratch::new(&[]), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/cmake"));
    for folder in ["", "shaders"] {
        for entry in example.join(folder).read_dir().unwrap().map(Result::unwrap).filter(|it| it.path().is_file()) {
            scratch.write(
                Path::new("a b").join(folder).join(entry.file_name()),
                &fs::read_to_string(entry.path()).unwrap(),
            );
        }
    }
    let cmake = |arguments: &[&str]| {
        let mut command = Command::new("cmake");
        let output =
            command.args(arguments).current_dir(scratch.path("")).env("SEEDANCE_CACHE", scratch.path(".cache"));
        let output = output.output().expect("cmake is installed");
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let outputs =
        || ["exposure.comp.spv", "blobs/sky.seedblob"].map(|name| scratch.read(Path::new("build").join(name)));
    cmake(&["-S", "a b", "-B", "build", "-G", "Ninja", concat!("-DSEEDC=", env!("CARGO_BIN_EXE_seedc"))]);
    cmake(&["--build", "build"]);
    let before = outputs();
    assert_has(&cmake(&["--build", "build"]), "no work to do");

    scratch.write("a b/shaders/color.glsl", "float luminance(vec3 color) { return color.g; }\n");
    cmake(&["--build", "build"]);
    assert!(outputs().iter().zip(before).all(|(after, before)| *after != before));
    assert_has(&cmake(&["--build", "build"]), "no work to do");
}
