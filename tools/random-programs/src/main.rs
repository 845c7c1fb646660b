//! Writes random GLSL programs, checks that every build of them computes the same, and shrinks those that do not.
//! docs/random-programs.md has the method.

mod code;
mod data;
mod driver;
mod generator;
mod glslc;
mod judge;
mod pack;
mod shrink;
mod sides;
mod types;

use std::collections::BTreeSet;
use std::error::Error;
use std::num::NonZero;
use std::process::ExitCode;

use clap::Parser;
use seedance::Validation;

use crate::driver::Driver;
use crate::judge::Judge;
use crate::pack::Pack;
use crate::sides::{Build, Macro, Side};

/// How many shaders one glslc process may get, and one line of progress stands for.
const BATCH: usize = 50;

/// Checks that every build of random programs computes what the interpreter does for the plain one.
#[derive(Parser)]
struct Args {
    /// The first seed
    #[arg(long, value_name = "SEED", default_value_t = 0)]
    from: u64,
    /// How many programs
    #[arg(long, value_name = "N", default_value_t = 1000)]
    count: u64,
    /// The mean number of statements in a program
    #[arg(long, value_name = "N", default_value = "8")]
    size: NonZero<usize>,
    /// Programs in one shader
    #[arg(long, value_name = "N", default_value = "20")]
    pack: NonZero<usize>,
    /// The builds to run in the interpreter
    #[arg(long, value_name = "BUILDS", value_delimiter = ',', num_args = 0..=1, default_value = "debug,speed,size,set")]
    interpret: Vec<Build>,
    /// The builds to run on Vulkan: on lavapipe, or the device that SEEDANCE_DEVICE names
    #[arg(long, value_name = "BUILDS", value_delimiter = ',', num_args = 0..=1, default_value = "plain,speed")]
    dispatch: Vec<Build>,
    /// Run glslc's build on Vulkan too, with the glslc on PATH
    #[arg(long)]
    glslc: bool,
    /// Do not pass our modules to spirv-val
    #[arg(long)]
    no_validate: bool,
    /// Report faults without shrinking them
    #[arg(long)]
    no_shrink: bool,
    /// Define this macro in every build of ours but `plain`, to see a fault found and shrunk
    #[arg(long, value_name = "NAME=TEXT")]
    plant: Option<Macro>,
    /// Print the shaders and run nothing
    #[arg(long)]
    print: bool,
    #[arg(long = driver::OPTION, hide = true)]
    driver: bool,
}

impl Args {
    fn packs(&self) -> impl Iterator<Item = Pack> {
        let (end, count) = (self.from.saturating_add(self.count), self.pack.get());
        (self.from..end)
            .step_by(count)
            .map(move |first| Pack::new(first..end.min(first.saturating_add(count as u64)), self.size.get()))
    }

    fn judge(&self) -> Judge {
        let interpreted = self.interpret.iter().copied().map(Side::Interpreter);
        let dispatched = self.dispatch.iter().copied().map(Side::Device);
        Judge {
            sides: interpreted.chain(dispatched).chain(self.glslc.then_some(Side::Glslc)).collect(),
            driver: Driver::default(),
            validation: if self.no_validate { Validation::Off } else { Validation::Required },
            planted: self.plant.clone(),
            size: self.size.get(),
        }
    }
}

fn main() -> ExitCode {
    match run(&Args::parse()) {
        Ok(0) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

/// Gives the number of findings.
fn run(args: &Args) -> Result<usize, Box<dyn Error>> {
    if args.driver {
        return driver::serve().map(|()| 0);
    }
    if args.print {
        args.packs().for_each(|pack| print!("{}", pack.code.indented()));
        return Ok(0);
    }
    let (judge, mut packs, mut total) = (args.judge(), args.packs(), 0);
    let mut agreed = vec![0; judge.sides.len()];
    while let batch @ [.., last] = &*Vec::from_iter(packs.by_ref().take(BATCH)) {
        let findings = judge.judge(batch)?;
        for of_pack in findings.chunk_by(|a, b| a.pack.seeds == b.pack.seeds) {
            of_pack.iter().for_each(|it| println!("seeds {:?}: {} {}", it.pack.seeds, it.side, it.fault));
            if !args.no_shrink {
                println!("{}", judge.describe(&judge.reduce(&of_pack[0]))?);
            }
        }
        for (side, agreed) in judge.sides.iter().zip(&mut agreed) {
            let against = findings.iter().filter(|it| [*side, Side::REFERENCE].contains(&it.side));
            let lost = BTreeSet::from_iter(against.flat_map(|it| it.pack.seeds.clone()));
            *agreed += batch.iter().map(Pack::program_count).sum::<u64>() - lost.len() as u64;
        }
        total += findings.len();
        eprintln!("done up to seed {}, with {total} findings", last.seeds.end);
    }
    judge.sides.iter().zip(agreed).for_each(|(side, agreed)| println!("{side} agrees on {agreed} of {}", args.count));
    Ok(total)
}
