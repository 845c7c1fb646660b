//! Times seedc beside glslc, and the library beside naga, on a folder of shaders.
//!
//! ```text
//! cargo build --release -p seedc -p seedance-bench --features seedance-bench/naga
//! target/release/seedance-bench FOLDER
//! ```

mod commands;
mod editor;
#[cfg(feature = "naga")]
mod library;
mod timing;
mod variants;

use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use seedance_bench::{Result, corpus};

use crate::commands::{Contest, Tool};

/// Times seedc beside glslc, and the library beside naga, on the shaders that both sides compile.
#[derive(Parser)]
struct Args {
    /// Searched, with its subfolders, for files whose extension is a stage
    folder: PathBuf,
    /// What to measure [default: all but `variants` and `editor`]
    #[arg(long, value_delimiter = ',')]
    measure: Vec<Measurement>,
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

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Measurement {
    /// A process for each file; seedc validates
    Process,
    /// All files in one process on one thread; seedc does not validate
    Batch,
    /// The same with -O, and the sizes of the outputs
    Optimized,
    /// The library and naga in this process, from text in memory to words
    #[cfg(feature = "naga")]
    Library,
    /// `seedc build` on the manifest in FOLDER, which is examples/material, and glslc on the same with #if
    Variants,
    /// From an edit to its diagnostics in `seedc lsp`, beside one run of glslc. FOLDER is not read
    Editor,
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
    let files = corpus::sample(corpus::find(&args.folder, &args.extension)?, args.sample);
    println!("{} shaders in {}", files.len(), args.folder.display());
    if cfg!(debug_assertions) {
        println!("this is not a release build, so the figures mean little");
    }
    let beside = std::env::current_exe()?.with_file_name(format!("seedc{}", std::env::consts::EXE_SUFFIX));
    let seedc = args.seedc.as_ref().unwrap_or(&beside);
    let contest = Contest {
        seedc: Tool::seedc(seedc, &args.flags, &args.scratch)?,
        glslc: Tool::glslc(&args.glslc, &args.flags, &args.scratch)?,
        runs: args.runs,
    };
    for measurement in if args.measure.is_empty() { Measurement::value_variants() } else { &args.measure } {
        match measurement {
            Measurement::Process => contest.process_each(&files)?,
            Measurement::Batch => contest.one_process(&files, "-O0")?,
            Measurement::Optimized => contest.one_process(&files, "-O")?,
            #[cfg(feature = "naga")]
            Measurement::Library => library::measure(&files, args.runs)?,
            Measurement::Variants | Measurement::Editor if args.measure.is_empty() => {}
            Measurement::Editor => editor::measure(seedc, &contest, &args.scratch)?,
            Measurement::Variants => {
                variants::Contest { seedc, glslc: &args.glslc, scratch: &args.scratch, runs: args.runs }
                    .run(&args.folder)?;
            }
        }
    }
    if args.measure.is_empty() && !cfg!(feature = "naga") {
        println!("\nthe library was not timed beside naga: build with the feature `naga` for that");
    }
    Ok(())
}
