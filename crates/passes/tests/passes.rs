//! Runs passes over files of IR.
//!
//! Each `FOLDER/CASE.ir` goes through the folder's passes, and must then verify and print as `FOLDER/CASE.out` does.
//! `BLESS=1 cargo test -p seedance-passes` writes those files instead; read what changed before committing it.
//! [`random`] checks what programs compute; `PROGRAMS=100000` makes it try that many.

mod random;

use std::path::Path;
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};
use seedance_ir::{Module, text, verify};
use seedance_passes::Goal::{Size, Speed};
use seedance_passes::Pass::*;
use seedance_passes::{Goal, UnusedBindings, lighting, optimize, prepare, prune, run_only};
use seedance_source::Diagnostics;

type Passes = fn(&mut Module);

const FOLDERS: &[(&str, Passes)] = &[
    ("promote", prepare),
    ("precise", prepare),
    ("dead", |module| run_only(module, &[Dead], Speed)),
    ("simplify", |module| run_only(module, &[Simplify, Dead], Speed)),
    ("constants", |module| run_only(module, &[Constants], Speed)),
    ("memory", |module| run_only(module, &[Memory], Speed)),
    ("globals", |module| run_only(module, &[Globals], Speed)),
    ("tables", |module| run_only(module, &[Tables], Speed)),
    ("inline", |module| run_only(module, &[Inline], Speed)),
    ("signatures", |module| run_only(module, &[Signatures], Speed)),
    ("split", |module| run_only(module, &[Split, Simplify, Dead], Speed)),
    ("unroll", |module| run_only(module, &[Unroll, Simplify, Dead], Speed)),
    ("arms", |module| run_only(module, &[Arms], Speed)),
    ("flatten", |module| run_only(module, &[Flatten], Speed)),
    ("lighting", |module| lower_lighting(module, None)),
    ("lighting_for_speed", |module| lower_lighting(module, Some(Speed))),
    ("prune", |module| prune(module, UnusedBindings::Drop)),
    ("speed", |module| optimize(module, Speed, UnusedBindings::Drop)),
    ("size", |module| optimize(module, Size, UnusedBindings::Preserve)),
];

fn lower_lighting(module: &mut Module, goal: Option<Goal>) {
    let mut diagnostics = Diagnostics::default();
    lighting::lower(module, goal, &mut diagnostics);
    assert_eq!(diagnostics.iter().next().map(|diagnostic| &diagnostic.message), None);
}

fn main() {
    let mut trials = Vec::new();
    for &(folder, passes) in FOLDERS {
        let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder));
        let paths = entries.unwrap_or_else(|error| panic!("{folder}: {error}")).map(|entry| entry.unwrap().path());
        for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "ir")) {
            let name = format!("{folder}::{}", path.file_stem().unwrap_or_default().display());
            trials.push(Trial::test(name, move || check(&path, passes)));
        }
    }
    let programs = env::var("PROGRAMS").map_or(200, |count| count.parse().expect("a number of programs"));
    trials.push(Trial::test("random", move || (0..programs).try_for_each(random::check)));
    trials.sort_by(|a, b| a.name().cmp(b.name()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn check(path: &Path, passes: Passes) -> Result<(), Failed> {
    let mut module = text::parse(&fs::read_to_string(path)?)?;
    verify(&module).map_err(|error| format!("the input is invalid: {error}"))?;
    passes(&mut module);
    let printed = text::print(&module);
    verify(&module).map_err(|error| format!("{error}\n{printed}"))?;

    let expected = path.with_extension("out");
    if env::var_os("BLESS").is_some() {
        fs::write(expected, printed)?;
    } else if fs::read_to_string(&expected).ok().is_none_or(|expected| expected != printed) {
        return Err(format!("the result is not {}, but:\n{printed}", expected.display()).into());
    }
    Ok(())
}
