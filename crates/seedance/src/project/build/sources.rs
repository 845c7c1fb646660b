//! Finds which stages of which variants are the same after preprocessing.
//!
//! A shard does this for the variants of the other shards too. That way they all know the same files, and a merge can
//! tell whether they saw the same text in them.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hasher;
use std::path::PathBuf;

use super::{Context, Recipe};
use crate::pipeline::{Checked, Session};
use crate::project::digest::Digest;
use crate::project::pipeline::KnobKind;
use crate::project::{Pipeline, Variant, parallel};
use crate::{Error, Style};

/// An index into [`Sources::distinct`].
pub(super) type SourceId = usize;

pub(super) struct Sources<'a> {
    /// The first that was found of each.
    pub(super) distinct: Vec<StageOf<'a>>,
    pub(super) plans: Vec<Plan<'a>>,
}

/// One file of one variant.
#[derive(Clone, Copy)]
pub(super) struct StageOf<'a> {
    pub(super) variant: Variant<'a>,
    pub(super) stage: usize,
}

/// A pipeline that is to be built.
pub(super) struct Plan<'a> {
    pub(super) pipeline: &'a Pipeline,
    pub(super) recipe: Recipe,
    /// For each combination of macros, the source of each stage.
    pub(super) combinations: Vec<Vec<SourceId>>,
    /// For each variant.
    combination_of: Vec<usize>,
    /// All that was looked at, sorted.
    pub(super) paths: Vec<PathBuf>,
}

impl Plan<'_> {
    pub(super) fn sources_of(&self, variant: usize) -> &[SourceId] {
        &self.combinations[self.combination_of[variant]]
    }
}

impl<'a> Sources<'a> {
    pub(super) fn find(context: &Context<'_>, pipelines: &[(&'a Pipeline, Recipe)]) -> Self {
        let combinations = Vec::from_iter(pipelines.iter().map(|&(pipeline, _)| combinations_of_macros(pipeline)));
        let variants = combinations.iter().flat_map(|(firsts, _)| firsts);
        let stages =
            |&variant: &Variant<'a>| (0..variant.pipeline.stages.len()).map(move |stage| StageOf { variant, stage });
        let stages = Vec::from_iter(variants.flat_map(stages));
        let mut probes = stages.iter().zip(parallel::map(context.threads, &stages, |stage| stage.probe(context)));

        let (mut distinct, mut ids, mut plans) = (Vec::new(), HashMap::new(), Vec::new());
        for (&(pipeline, recipe), (firsts, combination_of)) in pipelines.iter().zip(combinations) {
            let mut paths = BTreeSet::from_iter(pipeline.stages().map(|source| source.path().to_owned()));
            let mut identify = |(&stage, (digest, looked_at)): (&StageOf<'a>, (Digest, Vec<PathBuf>))| {
                paths.extend(looked_at);
                *ids.entry(digest).or_insert_with(|| {
                    distinct.push(stage);
                    distinct.len() - 1
                })
            };
            let next_combination = |_| probes.by_ref().take(pipeline.stages.len()).map(&mut identify).collect();
            let combinations = firsts.iter().map(next_combination).collect();
            plans.push(Plan { pipeline, recipe, combinations, combination_of, paths: Vec::from_iter(paths) });
        }
        Self { distinct, plans }
    }
}

/// The first variant that has each combination, and which of those each variant is like.
fn combinations_of_macros(pipeline: &Pipeline) -> (Vec<Variant<'_>>, Vec<usize>) {
    let (mut firsts, mut indices) = (Vec::new(), HashMap::new());
    let combination_of = pipeline.variants().map(|variant| {
        let choices = pipeline.axes.iter().zip(variant.choices).filter(|(axis, _)| axis.kind == KnobKind::Define);
        *indices.entry(Vec::from_iter(choices.map(|(_, &choice)| choice))).or_insert_with(|| {
            firsts.push(variant);
            firsts.len() - 1
        })
    });
    let combination_of = combination_of.collect();
    (firsts, combination_of)
}

impl StageOf<'_> {
    /// What stands for all that the front end will see, and the paths that were looked at.
    fn probe(self, context: &Context<'_>) -> (Digest, Vec<PathBuf>) {
        let (compiler, source) = (context.compiler(self.variant), &self.variant.pipeline.stages[self.stage].value);
        let tokens = |session: &mut Session<'_>| session.preprocessed(|it| Digest::of_stream(|to| it.hash_tokens(to)));
        let (tokens, remarks) = match Session::run(&compiler, source, tokens) {
            Ok((tokens, remarks)) => (Some(tokens), remarks),
            Err(Error(remarks)) => (None, remarks),
        };
        // Debug information tells lines apart that have the same tokens, and after an error there are no tokens.
        let macros = (compiler.debug_info || tokens.is_none()).then_some(&compiler.defines);
        let digest = Digest::of_stream(|stream| {
            stream.write(format!("{:?}", (&self.variant.pipeline.compiler, source, macros, tokens)).as_bytes());
            remarks.diagnostics.iter().for_each(|said| stream.write(said.render(Style::Short).as_bytes()));
        });
        (digest, [remarks.included_files, remarks.missing_files].concat())
    }

    pub(super) fn check(self, context: &Context<'_>) -> Result<Checked, Error> {
        let stage = &self.variant.pipeline.stages[self.stage];
        Checked::new(&context.compiler(self.variant), &stage.value).map_err(|mut error| {
            // That the file is not there, or has no stage, is best shown where the manifest names it.
            let place = || context.manifest.report(&crate::codes::UNREADABLE.at(stage.span, "")).0.primary;
            error.0.diagnostics.iter_mut().for_each(|it| it.0.primary = it.0.primary.take().or_else(place));
            error
        })
    }
}
