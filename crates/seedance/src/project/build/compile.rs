//! Compiles the variants of all pipelines.
//!
//! They are sorted by their sources and taken in waves. A source's IR is dropped after the last wave that needs it, and
//! a variant's modules go to the blob at the end of its own, so memory follows the output and not the work.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering};

use seedance_graph::set::Setting;

use super::assemble::{Assembly, Compiled};
use super::sources::{SourceId, Sources};
use super::{Context, Outcome, Progress, Statistics, blocks};
use crate::pipeline::{Checked, Stages};
use crate::project::pipeline::KnobKind;
use crate::project::{Variant, parallel};
use crate::{Error, Shader};

/// Enough that threads seldom wait for each other at the end of a wave.
const WAVE_VARIANTS_PER_THREAD: usize = 128;

/// A variant of one of the plans.
#[derive(Clone, Copy)]
struct Item<'a> {
    plan: usize,
    variant: Variant<'a>,
    sources: &'a [SourceId],
}

/// All that a variant's modules depend on. Variants that have the same are compiled once.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Job<'a> {
    plan: usize,
    sources: &'a [SourceId],
    /// Only those that can have an effect.
    settings: Vec<Setting>,
}

struct Run<'a> {
    context: &'a Context<'a>,
    sources: &'a Sources<'a>,
    assemblies: Vec<Assembly<'a>>,
    checked: HashMap<SourceId, Result<Checked, Error>>,
    effects: HashMap<(SourceId, Setting), bool>,
    /// Each with its index in its plan's assembly.
    jobs: HashMap<Job<'a>, usize>,
    done: AtomicUsize,
    total: usize,
}

pub(super) fn all(context: &Context<'_>, sources: &Sources<'_>, statistics: &mut Statistics) -> Vec<Outcome> {
    let mut items = Vec::new();
    for (index, plan) in sources.plans.iter().enumerate() {
        let variants = context.share_of(plan.pipeline).map(|at| (plan.pipeline.variant(at), plan.sources_of(at)));
        items.extend(variants.map(|(variant, sources)| Item { plan: index, variant, sources }));
    }
    items.sort_by_key(|item| (item.plan, item.sources));
    let waves = items.chunks(WAVE_VARIANTS_PER_THREAD.saturating_mul(context.threads));
    let uses = waves.clone().enumerate().flat_map(|(wave, items)| sources_of(items).map(move |source| (source, wave)));
    let last_waves: HashMap<SourceId, usize> = uses.collect();

    let assemblies = sources.plans.iter().map(|plan| Assembly::new(context, sources, plan)).collect();
    let (checked, effects, jobs, done) = Default::default();
    let mut run = Run { context, sources, assemblies, checked, effects, jobs, done, total: items.len() };
    for (wave, items) in waves.enumerate() {
        run.check(items);
        run.compile(items);
        run.checked.retain(|source, _| last_waves[source] > wave);
    }
    (statistics.sources_checked, statistics.variants_compiled) = (last_waves.len(), run.jobs.len());
    run.assemblies.into_iter().map(Assembly::finish).collect()
}

fn sources_of(items: &[Item<'_>]) -> impl Iterator<Item = SourceId> {
    items.iter().flat_map(|item| item.sources).copied()
}

impl<'a> Run<'a> {
    fn check(&mut self, items: &[Item<'a>]) {
        let new = BTreeSet::from_iter(sources_of(items).filter(|source| !self.checked.contains_key(source)));
        let new = Vec::from_iter(new);
        let checked =
            parallel::map(self.context.threads, &new, |&source| self.sources.distinct[source].check(self.context));
        self.checked.extend(new.into_iter().zip(checked));
    }

    fn compile(&mut self, items: &[Item<'a>]) {
        let (mut new, mut indices) = (Vec::new(), Vec::new());
        for &item in items {
            let job = self.job(item);
            indices.push(match self.jobs.entry(job) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(vacant) => {
                    new.push((vacant.key().clone(), item.variant));
                    *vacant.insert(self.assemblies[item.plan].reserve())
                }
            });
        }
        let results = parallel::map(self.context.threads, &new, |(job, variant)| {
            let compiled = self.run(job, *variant);
            self.advance(1);
            compiled
        });
        for ((job, _), compiled) in new.iter().zip(results) {
            let checked = job.sources.iter().filter_map(|source| self.checked[source].as_ref().ok());
            self.assemblies[job.plan].add_compiled(compiled, checked);
        }
        for (item, index) in items.iter().zip(indices) {
            self.assemblies[item.plan].add_variant(item.variant, index);
        }
        self.advance(items.len() - new.len());
    }

    fn job(&mut self, Item { plan, variant, sources }: Item<'a>) -> Job<'a> {
        let settings = variant.positions(KnobKind::Set).into_iter().filter_map(|(knob, position)| {
            Some(Setting { name: knob.name.value.clone(), value: position.value.clone()? })
        });
        let settings = settings.filter(|setting| sources.iter().any(|&source| self.has_effect(source, setting)));
        Job { plan, sources, settings: settings.collect() }
    }

    /// An error counts as an effect.
    fn has_effect(&mut self, source: SourceId, setting: &Setting) -> bool {
        let has_effect = |checked: &Checked| {
            checked.has_name(&setting.name) && (checked.is_affected_by(&setting.name) || !checked.accepts(setting))
        };
        let known = self.effects.entry((source, setting.clone()));
        *known.or_insert_with(|| self.checked[&source].as_ref().is_ok_and(has_effect))
    }

    fn run(&self, job: &Job<'_>, variant: Variant<'_>) -> Compiled {
        let outcomes = || job.sources.iter().map(|source| self.checked[source].as_ref());
        let Ok(checked) = outcomes().collect::<Result<Vec<_>, _>>() else {
            return Compiled::failed(outcomes().filter_map(Result::err));
        };
        let mut compiler = self.context.compiler(variant);
        compiler = job.settings.iter().fold(compiler, |compiler, it| compiler.set(&it.name, &it.value));
        let shaders = match Stages::compile(&compiler, checked.iter().copied().cloned().collect()) {
            Ok(shaders) => shaders,
            Err(error) => return Compiled::failed([&error]),
        };
        let mut diagnostics = Vec::from_iter(shaders.iter().flat_map(Shader::warnings).cloned());
        diagnostics.extend(blocks::differences(&shaders, &checked, compiler.warnings));
        Compiled { stages: shaders.into_iter().map(Shader::into_parts).collect(), diagnostics }
    }

    fn advance(&self, variants: usize) {
        let done = self.done.fetch_add(variants, Ordering::Relaxed) + variants;
        if let Some(callback) = &self.context.builder.on_progress {
            callback(Progress { done, total: self.total });
        }
    }
}
