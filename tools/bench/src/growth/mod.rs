//! How seedc's time and memory grow with the size of its input.

mod shapes;

use std::fs;
use std::num::NonZero;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use self::shapes::{HEAD, SHAPES};
use crate::Result;
use crate::table::megabytes;
use crate::usage::{self, Usage};

const FACTORS: [usize; 3] = [1, 10, 100];
const USUAL_VARIANTS: usize = 10;

pub(crate) fn print(seedc: &Path, scratch: &Path, runs: NonZero<usize>) -> Result {
    println!("\n| What grows | From | Flag | ms at 1, 10 and 100 times | MB |\n|---|--:|---|---|---|");
    let (folder, seedc) = (TempDir::new_in(scratch)?, std::path::absolute(seedc)?);
    let (write, command) =
        (|name: &str, text: String| fs::write(folder.path().join(name), text), || Command::new(&seedc));
    let row = |name: &str, usual_size: usize, level: &str, prepare: &dyn Fn(usize) -> Result<Command>| -> Result {
        let (mut times, mut memory) = (Vec::new(), Vec::new());
        for factor in FACTORS {
            let best = fastest(prepare(usual_size * factor)?.current_dir(&folder), runs)?;
            times.push(format!("{:.1}", best.wall.as_secs_f64() * 1e3));
            memory.push(format!("{:.0}", megabytes(best.peak_bytes)));
        }
        println!("| {name} | {usual_size} | `{level}` | {} | {} |", times.join(", "), memory.join(", "));
        Ok(())
    };
    for level in ["-O0", "-O"] {
        for shape in &SHAPES {
            row(shape.name, shape.usual_size, level, &|size| {
                write("grown.frag", [HEAD, &(shape.text)(size)].concat())?;
                let mut compile = command();
                compile.args(["-c", "--no-validate", level, "grown.frag"]);
                Ok(compile)
            })?;
        }
        row("Variants", USUAL_VARIANTS, level, &|size| {
            let (manifest, shader) = shapes::variants(size, level == "-O");
            write("Seedance.toml", manifest).and(write("grown.comp", shader))?;
            let mut build = command();
            build.args(["build", "-q", "-j1", "--no-cache"]);
            Ok(build)
        })?;
    }
    Ok(())
}

fn fastest(command: &Command, runs: NonZero<usize>) -> Result<Usage> {
    (1..runs.get())
        .try_fold(usage::of(command)?, |best, _| Ok(std::cmp::min_by_key(best, usage::of(command)?, |it| it.wall)))
}

#[cfg(test)]
mod tests {
    use seedance::{Compiler, Source};

    use super::*;

    #[test]
    fn the_output_grows_with_every_shape() {
        for shape in &SHAPES {
            let [small, large] = [20, 80].map(|size| {
                let source = Source::text("grown.frag", [HEAD, &(shape.text)(size)].concat());
                Compiler::new().compile(&source).unwrap().words().len()
            });
            assert!(large > 2 * small, "{}: {small} and {large} words", shape.name);
        }
    }
}
