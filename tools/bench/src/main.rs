//! Times seedc beside glslc, and the library beside naga, on a folder of shaders.
//!
//! ```text
//! cargo build --release -p seedc -p seedance-bench --features seedance-bench/naga
//! target/release/seedance-bench FOLDER
//! ```

mod commands;
mod editor;
mod growth;
#[cfg(feature = "naga")]
mod library;
mod phases;
mod table;
mod timing;
mod usage;
mod variants;

use std::ffi::OsString;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use seedance_bench::{Result, corpus};

use crate::commands::{Contest, Tool};
use crate::table::{Row, Table};

/// Times seedc beside glslc, and the library beside naga, on the shaders that both sides compile.
#[derive(Parser)]
struct Args {
    /// Each is searched, with its subfolders, for files whose extension is a stage
    #[arg(default_value = ".")]
    folders: Vec<PathBuf>,
    /// What to measure [default: all before `variants`]
    #[arg(long, value_delimiter = ',')]
    measure: Vec<Measurement>,
    /// Only time this shell command, which runs in an empty folder and calls "$GLSLC"
    #[arg(long, value_name = "COMMAND", conflicts_with = "measure")]
    script: Option<String>,
    /// Draw the table as an SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Take only files with these extensions
    #[arg(long, value_delimiter = ',')]
    extension: Vec<String>,
    /// Take only N files, evenly spaced in the order of their paths
    #[arg(long, value_name = "N")]
    sample: Option<NonZero<usize>>,
    /// Time each side N times, in turns, and report the median. `process` is timed once
    #[arg(long, value_name = "N", default_value = "5")]
    runs: NonZero<usize>,
    /// Where outputs go. It should be a tmpfs
    #[arg(long, value_name = "DIR", default_value = "/dev/shm")]
    scratch: PathBuf,
    /// [default: the seedc beside this program]
    #[arg(long, value_name = "PATH")]
    seedc: Option<PathBuf>,
    #[arg(long, value_name = "PATH", default_value = "glslc")]
    glslc: PathBuf,
    /// Flags for both commands, such as --target-env=vulkan1.2. Paths in them must be absolute
    #[arg(last = true)]
    flags: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, ValueEnum)]
enum Measurement {
    /// A process for each file; seedc validates
    Process,
    /// All files in one process on one thread, with and without validation
    Batch,
    /// The same with -O
    Optimized,
    /// seedc on two threads and on one
    Threads,
    /// The library and naga in this process, from text in memory to words
    #[cfg(feature = "naga")]
    Library,
    /// The library's time by phase
    Phases,
    /// `seedc build` on the manifest in the folder, which is examples/material, and glslc on the same with #if
    Variants,
    /// From an edit to its diagnostics in `seedc lsp`, beside one run of glslc, on a generated shader
    Editor,
    /// seedc on generated shaders of 1, 10 and 100 times a usual size
    Growth,
}

fn main() -> ExitCode {
    match run(&Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: &Args) -> Result {
    if cfg!(debug_assertions) {
        println!("this is not a release build, so the figures mean little");
    }
    let beside = std::env::current_exe()?.with_file_name(format!("seedc{}", std::env::consts::EXE_SUFFIX));
    let seedc = args.seedc.as_ref().unwrap_or(&beside);
    let contest = Contest {
        seedc: Tool::new(seedc, &args.flags, &args.scratch)?,
        glslc: Tool::new(&args.glslc, &args.flags, &args.scratch)?,
        runs: args.runs,
    };
    let mut table = Table::default();
    match &args.script {
        Some(script) => table.0.push(contest.script(script)?),
        None => {
            for folder in &args.folders {
                let name = folder.file_name().unwrap_or(folder.as_os_str()).display();
                let rows = measure(args, &contest, seedc, folder)?;
                table.0.extend(rows.into_iter().map(|row| Row { work: format!("{name}: {}", row.work), ..row }));
            }
        }
    }
    if !table.0.is_empty() {
        print!("\n{table}");
    }
    Ok(args.chart.iter().try_for_each(|file| std::fs::write(file, table.chart()))?)
}

/// Prints what is no comparison, and returns the rest.
fn measure(args: &Args, contest: &Contest, seedc: &Path, folder: &Path) -> Result<Vec<Row>> {
    let files = corpus::sample(corpus::find(folder, &args.extension)?, args.sample);
    println!("{} shaders in {}", files.len(), folder.display());
    let is_wanted = |it: &&Measurement| match args.measure[..] {
        [] => **it < Measurement::Variants,
        ref chosen => chosen.contains(it),
    };
    let mut rows = Vec::new();
    for measurement in Measurement::value_variants().iter().filter(is_wanted) {
        match measurement {
            Measurement::Process => rows.push(contest.process_each(&files)?),
            Measurement::Batch => rows.extend(contest.one_process(&files, "-O0")?),
            Measurement::Optimized => rows.extend(contest.one_process(&files, "-O")?),
            Measurement::Threads => rows.push(contest.two_threads(&files)?),
            #[cfg(feature = "naga")]
            Measurement::Library => rows.push(library::measure(&files, args.runs)?),
            Measurement::Phases => phases::print(&files),
            Measurement::Variants => {
                variants::Contest { seedc, glslc: &args.glslc, scratch: &args.scratch, runs: args.runs }.run(folder)?;
            }
            Measurement::Editor => editor::measure(seedc, contest, &args.scratch)?,
            Measurement::Growth => growth::print(seedc, &args.scratch, args.runs)?,
        }
    }
    Ok(rows)
}
