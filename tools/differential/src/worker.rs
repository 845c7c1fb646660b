//! The process that holds the device. It reads a path from each line of its input, and answers with [`Message`]s.

use std::path::Path;
use std::time::Duration;

use seedance::Shader;
use seedance_bench::Result;
use seedance_run::{Job, Reading};
use seedance_vulkan::Device;

use crate::builds::{self, Build, Level, Store};
use crate::filling::Parameters;
use crate::verdict::{Kind, Message, Verdict};
use crate::{Args, compare};

/// The builds are timed in turns this often, with so many runs in each turn. The lowest median counts.
const TURNS: usize = 3;
const RUNS: u16 = 9;

pub(crate) fn open_device(args: &Args) -> Result<Device> {
    Ok(Device::builder().robust(!args.time).timeout(Duration::from_secs(args.timeout)).open()?)
}

pub(crate) fn serve(args: &Args, modules: &Path) -> Result {
    let (device, store) = (open_device(args)?, Store::new(&args.folder, modules)?);
    for line in std::io::stdin().lines() {
        let verdict = Subject::load(Path::new(&line?), &store, &device, args)
            .and_then(|subject| if args.time { subject.time() } else { compare::judge(&subject) });
        match verdict {
            Ok(verdict) => println!("{}", Message::Final(verdict).to_line()),
            // The device may be lost or still busy, so the next shader gets a new process.
            Err(verdict) => {
                println!("{}", Message::Provisional(verdict).to_line());
                std::process::exit(0);
            }
        }
    }
    Ok(())
}

/// Says whom to blame if this process is not heard from again.
fn begin(build: Build) {
    println!("{}", Message::Provisional(Verdict::failure(build, "the process died or ran out of time")).to_line());
}

/// A verdict that ends the work on a shader early.
pub(crate) type Attempt<T> = std::result::Result<T, Verdict>;

/// A shader with its builds.
pub(crate) struct Subject<'a> {
    pub(crate) args: &'a Args,
    device: &'a Device,
    theirs: [Vec<u32>; 2],
    ours: [Shader; 2],
    parameters: Parameters,
}

impl<'a> Subject<'a> {
    fn load(file: &Path, store: &Store, device: &'a Device, args: &'a Args) -> Attempt<Self> {
        let theirs = |level| store.read(file, level).map_err(|error| Verdict::failure(Build::Glslc(level), error));
        let ours = |level| {
            begin(Build::Seedc(level));
            builds::ours(file, level).map_err(|error| Verdict::failure(Build::Seedc(level), error))
        };
        let source = std::fs::read(file).map_err(|error| Verdict::new(Kind::NotRun, error))?;
        Ok(Self {
            args,
            device,
            theirs: [theirs(Level::Plain)?, theirs(Level::Optimized)?],
            ours: [ours(Level::Plain)?, ours(Level::Optimized)?],
            parameters: Parameters::parse(&String::from_utf8_lossy(&source)),
        })
    }

    pub(crate) fn words(&self, build: Build) -> &[u32] {
        match build {
            Build::Glslc(level) => &self.theirs[level as usize],
            Build::Seedc(level) => self.ours[level as usize].words(),
        }
    }

    pub(crate) fn job(&self, seed: u64) -> Attempt<Job<'_>> {
        let size = self.args.size.unwrap_or(if self.args.time { 1024 } else { 64 });
        let job = Job::new(&self.ours[Level::Plain as usize], [size; 2], None)
            .and_then(|mut job| job.fill(seed, self.parameters.suggestions(seed, size)).map(|()| job));
        job.map_err(|error| Verdict::new(Kind::NotRun, error))
    }

    /// Runs `words`, which are `build` or are made from it.
    pub(crate) fn run(&self, job: &Job<'_>, build: Build, words: &[u32]) -> Attempt<Vec<Reading>> {
        begin(build);
        job.readings(words, self.device).map_err(|error| Verdict::failure(build, error))
    }

    fn time(&self) -> Attempt<Verdict> {
        let (job, mut times) = (self.job(0)?, [Duration::MAX; 2]);
        for _ in 0..TURNS {
            for (build, best) in [Build::Glslc, Build::Seedc].map(|it| it(Level::Optimized)).into_iter().zip(&mut times)
            {
                begin(build);
                let time = job.time(self.words(build), self.device, RUNS);
                *best = time.map_err(|error| Verdict::failure(build, error))?.min(*best);
            }
        }
        Ok(Verdict::timed(times))
    }
}
