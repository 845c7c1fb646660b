//! From a manifest to blobs.
//!
//! | Part | Does |
//! |---|---|
//! | here | Takes what it can from the cache, and puts the rest there afterwards |
//! | `sources` | Preprocesses each stage with each combination of macros, to find the distinct sources |
//! | `compile` | Checks each of those once, and compiles from their IR each variant that can differ from the others |
//! | `assemble` | Makes the blob of one pipeline, and finds what is wrong with it as a whole |
//!
//! The work of all pipelines is shared out together, and no result depends on which thread did it.

mod assemble;
mod blocks;
mod compile;
mod declared;
mod findings;
mod report;
mod shard;
mod sources;
mod specialize;

use std::collections::HashMap;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, thread};

use seedance_source::Span;

pub use self::report::{Build, Output, Statistics};
pub use self::shard::Shard;
use self::sources::Sources;
use super::cache::{Entry, with_inputs};
use super::digest::Digest;
use super::{Cache, Manifest, Pipeline, Snapshot, Variant, Verdicts, codes, parallel};
use crate::{Compiler, Diagnostic};

/// Builds manifests. The blobs are the same on any machine, in any folder and with any number of threads.
#[derive(Clone, Default)]
#[must_use]
pub struct Builder {
    jobs: Option<NonZero<usize>>,
    cache: Option<Cache>,
    shard: Option<Shard>,
    on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

/// How far a build has come, in variants that are not in the cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// In the last call of a build, this is `total`.
    pub done: usize,
    /// How many there are.
    pub total: usize,
}

/// What a watcher remembers of each pipeline: nothing if it failed.
pub(super) type Outcomes = HashMap<String, Option<Remembered>>;

#[derive(Debug)]
pub(super) struct Remembered {
    /// The recipe with its inputs.
    origin: Digest,
    paths: Vec<PathBuf>,
    warnings: Vec<Diagnostic>,
}

/// What became of one pipeline.
enum Outcome {
    Built(Entry),
    Cached(Entry),
    /// The watcher has the blob.
    Remembered(Vec<Diagnostic>, Vec<PathBuf>),
    Failed(Vec<Diagnostic>, Vec<PathBuf>),
}

/// What all the steps of one build share.
struct Context<'a> {
    builder: &'a Builder,
    manifest: &'a Manifest,
    threads: usize,
    snapshot: Arc<Snapshot>,
    verdicts: Arc<Verdicts>,
}

impl Builder {
    /// No cache, and a thread for each processor.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how many threads work at once.
    pub fn jobs(self, jobs: NonZero<usize>) -> Self {
        Self { jobs: Some(jobs), ..self }
    }

    /// Takes blobs from `cache`, and adds those that are built.
    pub fn cache(self, cache: Cache) -> Self {
        Self { cache: Some(cache), ..self }
    }

    /// Builds only a part of each pipeline, for [`merge`](seedance_blob::merge) to join with the others.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Has `callback` called as variants are finished, on any of the threads.
    pub fn on_progress(self, callback: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(Arc::new(callback)), ..self }
    }

    /// Builds every pipeline. An error in one does not stop the others.
    pub fn build(&self, manifest: &Manifest) -> Build {
        self.build_again(manifest, &mut Outcomes::new())
    }

    /// Gives no output for a pipeline that is as `earlier` has it, and brings that up to date.
    pub(super) fn build_again(&self, manifest: &Manifest, earlier: &mut Outcomes) -> Build {
        if manifest.pipelines().is_empty() {
            let error = codes::VARIANT_COUNT.at(Span::NONE, format!("`{}` has no pipeline", manifest.path().display()));
            return Build::failed(vec![manifest.report(&error.help("add a `[pipeline.NAME]` with `stages`"))]);
        }
        let threads = self.jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get);
        let snapshot = Arc::new(Snapshot::new(manifest.root()));
        let context = Context { builder: self, manifest, threads, snapshot, verdicts: Arc::default() };
        let pipelines = Vec::from_iter(manifest.pipelines().iter().map(|it| (it, context.recipe(it))));
        let known =
            parallel::map(threads, &pipelines, |&(pipeline, recipe)| context.look_up(pipeline, recipe, earlier));

        let stale = pipelines.iter().zip(&known).filter(|(_, known)| known.is_none());
        let stale = Vec::from_iter(stale.map(|(&pipeline, _)| pipeline));
        let mut build = Build::default();
        let mut built = compile::all(&context, &Sources::find(&context, &stale), &mut build.statistics).into_iter();

        earlier.clear();
        let mut has_stored = false;
        for (&(pipeline, recipe), known) in pipelines.iter().zip(known) {
            let outcome = known.or_else(|| built.next()).expect("each stale pipeline was built");
            if let (Outcome::Built(entry), Some(cache)) = (&outcome, context.cache_for(pipeline)) {
                let stored = cache.put(recipe.own, &context.snapshot, entry);
                has_stored |= stored.is_ok();
                build.cache_error = build.cache_error.or(stored.err());
            }
            earlier.insert(pipeline.name().to_owned(), context.remember(recipe, &outcome));
            build.add(&context, pipeline, outcome);
        }
        if let Some(cache) = self.cache.as_ref().filter(|_| has_stored) {
            build.cache_error = build.cache_error.or(cache.trim().err());
        }
        build.finish(&context)
    }
}

impl Context<'_> {
    /// `Debug` shows every option, also those that are yet to be added.
    fn recipe(&self, pipeline: &Pipeline) -> Recipe {
        let shared = Digest::of([env!("SEEDANCE_IDENTITY"), &format!("{pipeline:?}")]);
        Recipe { shared, own: Digest::of([shared.as_ref(), format!("{:?}", self.builder.shard).as_bytes()]) }
    }

    /// There is no telling what a callback would answer, so a pipeline that has one is always built.
    fn cache_for(&self, pipeline: &Pipeline) -> Option<&Cache> {
        self.builder.cache.as_ref().filter(|_| pipeline.compiler.search.callback.is_none())
    }

    fn look_up(&self, pipeline: &Pipeline, recipe: Recipe, earlier: &Outcomes) -> Option<Outcome> {
        if let Some(Some(Remembered { origin, paths, warnings })) = earlier.get(pipeline.name())
            && with_inputs(recipe.own, paths, &self.snapshot) == *origin
        {
            return Some(Outcome::Remembered(warnings.clone(), paths.clone()));
        }
        self.cache_for(pipeline)?.get(recipe.own, &self.snapshot).map(Outcome::Cached)
    }

    fn remember(&self, recipe: Recipe, outcome: &Outcome) -> Option<Remembered> {
        let (warnings, paths) = match outcome {
            Outcome::Built(entry) | Outcome::Cached(entry) => (entry.warnings.clone(), entry.paths.clone()),
            Outcome::Remembered(warnings, paths) => (warnings.clone(), paths.clone()),
            Outcome::Failed(..) => return None,
        };
        Some(Remembered { origin: with_inputs(recipe.own, &paths, &self.snapshot), paths, warnings })
    }

    /// The indices of the variants that this build makes.
    fn share_of(&self, pipeline: &Pipeline) -> std::ops::Range<usize> {
        self.builder.shard.map_or(0..pipeline.variants.len(), |shard| shard.share_of(pipeline))
    }

    /// The options and macros of `variant`, with this build's files and verdicts.
    fn compiler(&self, variant: Variant<'_>) -> Compiler {
        let mut compiler = variant.compiler();
        compiler.search.snapshot = Some(Arc::clone(&self.snapshot));
        compiler.verdicts = Some(Arc::clone(&self.verdicts));
        compiler
    }
}

/// Stands for all that a pipeline's blob depends on, except files.
#[derive(Clone, Copy)]
struct Recipe {
    /// The same for all shards.
    shared: Digest,
    own: Digest,
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { jobs, cache, shard, .. } = self;
        f.debug_struct("Builder")
            .field("jobs", jobs)
            .field("cache", cache)
            .field("shard", shard)
            .finish_non_exhaustive()
    }
}
