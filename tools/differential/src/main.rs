//! Runs glslc's builds of the shaders in a folder beside Seedance's on Vulkan, and compares what they write or how
//! long they take. README.md has the method.

mod builds;
mod compare;
mod filling;
mod pool;
mod probe;
mod tolerance;
mod verdict;
mod worker;

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::time::Duration;

use clap::Parser;
use seedance_bench::{Result, corpus};

use crate::builds::Store;
use crate::verdict::{Kind, Verdict};

/// Runs glslc's builds of fragment and compute shaders beside Seedance's, and compares what they write.
#[derive(Parser)]
struct Args {
    /// Searched, with its subfolders, for .frag and .comp files
    folder: PathBuf,
    /// Keep glslc's modules here, and reuse those that are there
    #[arg(long, value_name = "DIR")]
    modules: Option<PathBuf>,
    /// Take only the files whose path holds one of these
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,
    /// Take only N files, evenly spaced in the order of their paths
    #[arg(long, value_name = "N")]
    sample: Option<NonZero<usize>>,
    /// Run each shader on N fillings of its resources
    #[arg(long, value_name = "N", default_value = "3")]
    seeds: NonZero<u64>,
    /// How far two floats may be apart, as a part of the larger or of 1
    #[arg(long, value_name = "PART", default_value = "0.002")]
    tolerance: f64,
    /// Time the two -O builds instead
    #[arg(long)]
    time: bool,
    /// The width and height of targets and images [default: 64, or 1024 with --time]
    #[arg(long, value_name = "PIXELS")]
    size: Option<u32>,
    /// Run N shaders at a time, each in a process of its own
    #[arg(long, value_name = "N", default_value = "1")]
    jobs: NonZero<usize>,
    /// Give up on a build that takes the driver longer to compile and run
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    timeout: u64,
    #[arg(long, value_name = "PATH", default_value = "glslc")]
    glslc: PathBuf,
    /// Serve the process that started this one, with glslc's modules from DIR
    #[arg(long, value_name = "DIR", hide = true)]
    worker: Option<PathBuf>,
}

/// How many of the slowest shaders get a mean of their own.
const HEAVIEST: usize = 20;

fn main() -> ExitCode {
    let args = Args::parse();
    let outcome = match &args.worker {
        Some(modules) => worker::serve(&args, modules).map(|()| ExitCode::SUCCESS),
        None => run(&args),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

fn run(args: &Args) -> Result<ExitCode> {
    let mut files = corpus::find(&args.folder, &["frag".into(), "comp".into()])?;
    files.retain(|file| args.only.is_empty() || args.only.iter().any(|text| file.to_string_lossy().contains(text)));
    let (files, scratch) = (corpus::sample(files, args.sample), tempfile::tempdir()?);
    println!("{} shaders on {:?}", files.len(), worker::open_device(args)?);
    let modules = args.modules.as_deref().unwrap_or(scratch.path());
    let store = Store::new(&args.folder, modules)?;
    store.complete(&args.glslc, &files)?;

    let program = std::env::current_exe()?;
    let worker = || {
        let mut command = Command::new(&program);
        command.arg("--worker").arg(modules).args(std::env::args_os().skip(1));
        command
    };
    let verdicts = pool::judge(&files, args.jobs, Duration::from_secs(args.timeout), &worker, &|file, verdict| {
        if verdict.kind != Kind::Same {
            println!("{:<12} {}: {}", verdict.kind.name(), store.name_of(file).display(), verdict.detail);
        }
    })?;
    summarize(&verdicts);
    Ok(if verdicts.iter().any(|verdict| verdict.kind == Kind::Fault) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn summarize(verdicts: &[Verdict]) {
    let mut counts = BTreeMap::<_, usize>::new();
    verdicts.iter().for_each(|verdict| *counts.entry(verdict.kind).or_default() += 1);
    println!();
    counts.into_iter().for_each(|(kind, count)| println!("{count:>6} {}", kind.name()));

    let mut times: Vec<_> = verdicts.iter().filter_map(Verdict::times).collect();
    times.sort_by(|a, b| (b[0] * b[1]).total_cmp(&(a[0] * a[1])));
    let mean = |times: &[[f64; 2]]| {
        let logarithms = times.iter().map(|[theirs, ours]| (ours / theirs).ln());
        (logarithms.sum::<f64>() / times.len() as f64).exp()
    };
    if !times.is_empty() {
        println!("seedc -O takes {:.3} of the time of glslc -O (geometric mean)", mean(&times));
    }
    if let Some(heaviest) = times.get(..HEAVIEST) {
        println!("on the {HEAVIEST} slowest shaders it takes {:.3}", mean(heaviest));
    }
}
