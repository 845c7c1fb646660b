//! Compares the builds of one shader, and looks for the cause of each difference.
//!
//! A number differs if our build is out of tolerance of both of glslc's. That is explained if a change that should not
//! matter moves glslc's own result there about as far. What nothing explains is a fault.

use std::collections::BTreeMap;

use seedance_run::{Job, Reading};

use crate::builds::{Build, Level};
use crate::probe::Probe;
use crate::tolerance::{Spot, is_telling};
use crate::verdict::{Kind, Verdict};
use crate::worker::{Attempt, Subject};

/// How many ways the inputs are nudged.
const NUDGES: u64 = 12;
/// The part of a difference that glslc's result must move by, to explain it.
const ENOUGH: f64 = 0.25;

const REFERENCE: Build = Build::Glslc(Level::Plain);

#[derive(Clone, Copy, Debug)]
enum Cause {
    NotFinite,
    Race,
    IllConditioned,
    Probe(Probe),
    GlslcDisagrees,
    LevelOfDetail,
}

impl Cause {
    fn name(self) -> &'static str {
        match self {
            Self::NotFinite => "not finite",
            Self::Race => "race",
            Self::IllConditioned => "ill-conditioned",
            Self::Probe(Probe::Initialized(_)) => "uninitialized",
            Self::Probe(Probe::Finite(_)) => "undefined arithmetic",
            Self::Probe(Probe::Rounded(_)) => "rounding",
            Self::LevelOfDetail => "level of detail",
            Self::GlslcDisagrees => "glslc's builds disagree",
        }
    }
}

/// A place where one of our builds differs, and by how much.
struct Difference {
    level: Level,
    spot: Spot,
    distance: f64,
}

pub(crate) fn judge(subject: &Subject<'_>) -> Attempt<Verdict> {
    let (mut explained, mut spots, mut tells) = (BTreeMap::new(), 0, false);
    for seed in 0..subject.args.seeds.get() {
        let job = subject.job(seed)?;
        let run = |build| subject.run(&job, build, subject.words(build));
        let theirs = [run(Build::Glslc(Level::Plain))?, run(Build::Glslc(Level::Optimized))?];
        let ours = [run(Build::Seedc(Level::Plain))?, run(Build::Seedc(Level::Optimized))?];
        let differences = Level::ALL.into_iter().flat_map(|level| {
            let (theirs, ours) = (&theirs, &ours[level as usize]);
            let distance = move |spot: Spot| spot.distance(ours, &theirs[0]).min(spot.distance(ours, &theirs[1]));
            Spot::all(ours).map(move |spot| Difference { level, spot, distance: distance(spot) })
        });
        let open = differences.filter(|it| it.distance > subject.args.tolerance).collect();
        let mut inquiry = Inquiry { subject, job: &job, theirs: &theirs, open, explained: &mut explained };
        inquiry.explain()?;
        if let Some(worst) = inquiry.open.iter().max_by(|a, b| a.distance.total_cmp(&b.distance)) {
            let Difference { level, spot, .. } = *worst;
            let (found, expected) = (spot.pixel(&ours[level as usize]), spot.pixel(&theirs[0]));
            let (count, name) =
                (inquiry.open.iter().filter(|it| it.level == level).count(), spot.name_of_pixel(&theirs[0]));
            let why = format!("seed {seed}, {count} numbers differ; {name} is {found:?}, not {expected:?}");
            return Ok(Verdict::failure(Build::Seedc(level), why));
        }
        spots += Level::ALL.len() * Spot::all(&theirs[0]).count();
        tells |= is_telling(&theirs[0]);
    }
    let shares = explained.iter().map(|(name, &count)| format!("{name} {:.2}%", 100.0 * count as f64 / spots as f64));
    Ok(match (explained.is_empty(), tells) {
        (true, true) => Verdict::new(Kind::Same, ""),
        (true, false) => Verdict::new(Kind::Blank, "all builds write one value everywhere"),
        (false, _) => Verdict::new(Kind::Explained, shares.collect::<Vec<_>>().join(", ")),
    })
}

struct Inquiry<'a> {
    subject: &'a Subject<'a>,
    job: &'a Job<'a>,
    theirs: &'a [Vec<Reading>; 2],
    /// The differences that have no cause yet.
    open: Vec<Difference>,
    /// How many each cause has explained, by its name.
    explained: &'a mut BTreeMap<&'static str, usize>,
}

impl Inquiry<'_> {
    fn explain(&mut self) -> Attempt<()> {
        let Self { subject, job, theirs, .. } = *self;
        let words = subject.words(REFERENCE);
        self.close(Cause::NotFinite, |it| !theirs.iter().all(|readings| it.spot.is_finite(readings)));
        self.attempt(Cause::Race, || subject.run(job, REFERENCE, words))?;
        for seed in 0..NUDGES {
            self.attempt(Cause::IllConditioned, || {
                let mut nudged = job.clone();
                nudged.nudge(seed);
                subject.run(&nudged, REFERENCE, words)
            })?;
        }
        for probe in Probe::all() {
            self.attempt(Cause::Probe(probe), || {
                subject.run(job, REFERENCE, &probe.apply(words).map_err(|error| Verdict::failure(REFERENCE, error))?)
            })?;
        }
        self.attempt(Cause::GlslcDisagrees, || Ok(theirs[1].clone()))?;
        self.try_without_mipmaps()
    }

    /// The level of a lookup is undefined where neighbouring pixels have gone different ways.
    fn try_without_mipmaps(&mut self) -> Attempt<()> {
        if !self.open.is_empty() {
            let (subject, mut job) = (self.subject, self.job.clone());
            job.drop_mipmaps();
            let run = |build| subject.run(&job, build, subject.words(build));
            let (reference, ours) =
                (run(REFERENCE)?, [run(Build::Seedc(Level::Plain))?, run(Build::Seedc(Level::Optimized))?]);
            let distance = |it: &Difference| it.spot.distance(&ours[it.level as usize], &reference);
            self.close(Cause::LevelOfDetail, |it| distance(it) <= subject.args.tolerance);
        }
        Ok(())
    }

    /// Closes the differences at which `run` moves the reference.
    fn attempt(&mut self, cause: Cause, run: impl FnOnce() -> Attempt<Vec<Reading>>) -> Attempt<()> {
        if !self.open.is_empty() {
            let (moved, reference) = (run()?, &self.theirs[0]);
            // An alpha that is never set moves everywhere, and must not excuse the colors beside it.
            let is_per_channel = matches!(cause, Cause::Probe(Probe::Initialized(_)));
            let distance = if is_per_channel { Spot::distance } else { Spot::pixel_distance };
            self.close(cause, |it| distance(it.spot, &moved, reference) >= ENOUGH * it.distance);
        }
        Ok(())
    }

    fn close(&mut self, cause: Cause, explains: impl Fn(&Difference) -> bool) {
        let count = self.open.extract_if(.., |it| explains(it)).count();
        if count > 0 {
            *self.explained.entry(cause.name()).or_default() += count;
        }
    }
}
