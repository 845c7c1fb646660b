//! The steps that several shaders take together, and that one takes alone if anything is set.
//!
//! A [`Checked`] shader depends on neither the settings nor the other stages. The variants of a pipeline therefore run
//! the front end once, and give [`Stages::run`] clones.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use seedance_graph::set::{self, Replaced};
use seedance_graph::{Finding, Link, connected, prune, specialize_calls};
use seedance_ir::Module;
use seedance_source::{Diagnostics, SourceMap};

use super::stack::Demand;
use super::{Remarks, Session, Unit, panic_message};
use crate::{Compiler, Error, Optimization, Shader, Source, Warnings, codes};

/// A shader that has passed the front end, with all that it takes to go on from there.
#[derive(Clone, Debug)]
pub(crate) struct Checked {
    source: Arc<Source>,
    pub(crate) unit: Unit,
    diagnostics: Diagnostics,
    pub(crate) sources: Arc<SourceMap>,
    pub(crate) included_files: Vec<std::path::PathBuf>,
    missing_files: Vec<std::path::PathBuf>,
}

impl Checked {
    pub(crate) fn new(options: &Compiler, source: &Source) -> Result<Self, Error> {
        let ((unit, diagnostics, sources), Remarks { included_files, missing_files, .. }) =
            Session::run(options, source, |session| {
                session.front(|session, unit| Some((unit, session.diagnostics.clone(), session.sources.clone())))
            })?;
        Ok(Self { source: Arc::new(source.clone()), unit, diagnostics, sources, included_files, missing_files })
    }

    /// Checks all of `sources`, so that an error in one does not hide those in the next.
    pub(crate) fn all(options: &Compiler, sources: &[Source]) -> Result<Vec<Self>, Error> {
        let outcomes: Vec<_> = sources.iter().map(|source| Self::new(options, source)).collect();
        match outcomes.iter().any(Result::is_err) {
            true => Err(Error(Remarks::join(outcomes.into_iter().filter_map(|outcome| Some(outcome.err()?.0))))),
            false => outcomes.into_iter().collect(),
        }
    }

    #[cfg(feature = "translate")]
    pub(crate) fn with_stack_for_translation(mut self) -> Self {
        self.unit.stack = self.unit.stack.max(Demand::TRANSLATION);
        self
    }

    pub(crate) fn stage(&self) -> crate::Stage {
        crate::reflect::stage(self.unit.module.entry.stage)
    }

    /// Where its stage comes in a pipeline.
    pub(crate) fn rank(&self) -> u8 {
        self.unit.module.entry.stage as u8
    }

    /// Whether setting `name` can change what this shader does. If it cannot in any stage, a pipeline's variants that
    /// differ only in `name` are alike.
    pub(crate) fn is_affected_by(&self, name: &str) -> bool {
        seedance_graph::can_affect(&self.unit.module, name)
    }

    /// Whether `name` is something that can be set in this shader.
    pub(crate) fn has_name(&self, name: &str) -> bool {
        set::is_known(&self.unit.module, name)
    }
}

/// The shaders of one pipeline, sorted by stage. The lists run side by side.
pub(crate) struct Stages<'a> {
    options: &'a Compiler,
    pub(crate) sessions: Vec<Session<'a>>,
    pub(crate) modules: Vec<Module>,
    dialects: Vec<seedance_grammar::Dialect>,
    pub(crate) links: Vec<Link>,
}

impl Stages<'_> {
    /// Runs `steps`, as [`Session::run`] does for one shader. The remarks are in order of stage.
    pub(crate) fn run<T: Send>(
        options: &Compiler,
        mut shaders: Vec<Checked>,
        steps: impl FnOnce(&mut Stages<'_>) -> Option<T> + Send,
    ) -> Result<(T, Vec<Remarks>), Error> {
        shaders.sort_by_key(Checked::rank);
        let stack = shaders.iter().map(|shader| shader.unit.stack).fold(Demand::default(), Demand::max);
        let inputs: Vec<_> = shaders.iter().map(|shader| shader.source.clone()).collect();
        let (sessions, modules, dialects, links) = Default::default();
        let mut stages = Stages { options, sessions, modules, dialects, links };
        for (Checked { unit, diagnostics, sources, included_files, missing_files, .. }, source) in
            shaders.into_iter().zip(&inputs)
        {
            stages.sessions.push(Session {
                diagnostics,
                sources,
                included_files,
                missing_files,
                ..Session::new(options, source)
            });
            stages.modules.push(unit.module);
            stages.dialects.push(unit.dialect);
        }

        let outcome = panic::catch_unwind(AssertUnwindSafe(|| stack.run(|| steps(&mut stages))));
        let has_errors = stages.has_errors();
        let result = match (outcome, stages.sessions.first_mut()) {
            (Ok(Ok(result)), _) if result.is_some() || has_errors => result,
            (Ok(Ok(_)), Some(first)) => first.internal_error("it gave up", "no reason was reported"),
            (Ok(Err(error)), Some(first)) => first.fail(&codes::NO_THREAD, format!("cannot start a thread: {error}")),
            (Err(payload), Some(first)) => first.internal_error("it panicked", panic_message(&*payload)),
            (_, None) => None,
        };
        let remarks: Vec<_> = stages.sessions.into_iter().map(Session::into_remarks).collect();
        match result {
            Some(result) if !remarks.iter().any(Remarks::has_errors) => Ok((result, remarks)),
            _ => Err(Error(Remarks::join(remarks))),
        }
    }

    /// Takes `shaders` the rest of the way with the settings of `options`. The results are in order of stage.
    pub(crate) fn compile(options: &Compiler, shaders: Vec<Checked>) -> Result<Vec<Shader>, Error> {
        let (compiled, remarks) = Self::run(options, shaders, |stages| {
            stages.specialize(Replaced::Forgotten)?;
            stages.lower_and_link()?;
            stages.shrink();
            let binaries = stages.each(|session, module, dialect| {
                let words = session.emit(module, dialect)?;
                session.validate(module, words)
            })?;
            Some(std::mem::take(&mut stages.modules).into_iter().zip(binaries).collect::<Vec<_>>())
        })?;
        Ok(compiled
            .into_iter()
            .zip(remarks)
            .map(|((module, binary), said)| Shader::new(module, binary, said))
            .collect())
    }

    fn has_errors(&self) -> bool {
        self.sessions.iter().any(Session::has_errors)
    }

    /// Runs `step` on every stage, even after it has failed on one.
    pub(crate) fn each<T>(
        &mut self,
        mut step: impl FnMut(&mut Session<'_>, &mut Module, seedance_grammar::Dialect) -> Option<T>,
    ) -> Option<Vec<T>> {
        let stages = self.sessions.iter_mut().zip(&mut self.modules).zip(&self.dialects);
        let results: Vec<_> = stages.map(|((session, module), &dialect)| step(session, module, dialect)).collect();
        results.into_iter().collect::<Option<_>>().filter(|_| !self.has_errors())
    }

    /// Applies the settings. Each must match something in some stage.
    pub(crate) fn specialize(&mut self, replaced: Replaced) -> Option<()> {
        let (settings, modules) = (&self.options.settings, self.modules.iter().collect::<Vec<_>>());
        for setting in settings.iter().filter(|it| !modules.iter().any(|module| set::is_known(module, &it.name))) {
            if let Some(last) = self.sessions.last_mut() {
                last.diagnostics.report(set::unknown(&modules, &setting.name));
            }
        }
        let apply = |session: &mut Session<'_>, module: &mut Module, _| {
            set::apply(module, settings, replaced, &mut session.diagnostics);
            Some(())
        };
        self.each(apply).map(drop)
    }

    pub(crate) fn lower_and_link(&mut self) -> Option<()> {
        self.each(|session, module, _| session.lower_lighting(module))?;
        self.link()
    }

    pub(crate) fn link(&mut self) -> Option<()> {
        match seedance_graph::link(&mut self.modules) {
            Ok(links) => self.links = links,
            Err(errors) => errors.into_iter().for_each(|error| self.report(error)),
        }
        (!self.has_errors()).then_some(())
    }

    /// Prunes, if anything is set or linked, and optimizes.
    pub(crate) fn shrink(&mut self) {
        let (options, modules, links) = (self.options, &mut self.modules, &self.links);
        let may_drop = options.optimization != Optimization::None || !options.settings.is_empty();
        let bindings = if may_drop { options.unused_bindings() } else { seedance_passes::UnusedBindings::Preserve };
        if modules.len() > 1 || !options.settings.is_empty() {
            prune(modules, links, bindings);
        }
        if !options.settings.is_empty() && modules.iter_mut().map(specialize_calls).filter(|&did| did).count() > 0 {
            prune(modules, links, bindings);
        }
        // Optimizing one stage may leave the one before with another output that is not read.
        for _ in 0..modules.len() {
            let before = connected(modules, links);
            modules.iter_mut().for_each(|module| options.optimize(module));
            if connected(modules, links) == before {
                break;
            }
            prune(modules, links, bindings);
        }
    }

    /// Lints `modules`, the stages before anything was set: what one variant switches off is not unused.
    pub(crate) fn lint(&mut self, modules: Vec<Module>) {
        if self.options.warnings == Warnings::Ignore {
            return;
        }
        let is_included = |stage: usize, span| {
            let sources = &self.sessions[stage].sources;
            sources.file_range(span).map(|(file, _)| file) != sources.files().next().map(|(file, _)| file)
        };
        seedance_graph::lint(modules, &self.links, is_included).into_iter().for_each(|warning| self.report(warning));
    }

    pub(crate) fn report(&mut self, Finding { stage, diagnostic, elsewhere }: Finding) {
        let mut report = self.sessions[stage].sources.report(&diagnostic);
        if let Some((other, label)) = elsewhere {
            let there = seedance_source::Diagnostic { primary: label, ..diagnostic };
            report.secondary.extend(self.sessions[other].sources.report(&there).primary);
        }
        self.sessions[stage].add_report(report);
    }
}
