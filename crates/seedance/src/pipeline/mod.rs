//! The steps of a compilation, which [`Compiler`]'s methods string together.
//!
//! | Part | Steps | Gives |
//! |---|---|---|
//! | `front` | preprocess, parse, lower | a [`Unit`]: SSA, with the Seedance operations still in it |
//! | `middle` | lower lighting, optimize | the same unit, changed in place |
//! | `stages` | set, link, prune | the modules of a pipeline, changed in place |
//! | `back` | emit, validate | a [`Binary`] |
//!
//! A step depends only on its argument and the options, so a unit can be cloned or kept between any two. A step that
//! fails reports why and gives `None`.

mod back;
mod front;
mod middle;
pub(crate) mod stack;
mod stages;

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;

use seedance_grammar::Dialect;
use seedance_ir::Module;
use seedance_source::{Code, Diagnostics, MAX_ERRORS, Report, Severity, SourceMap, Span};

pub(crate) use self::back::Binary;
pub(crate) use self::stages::{Checked, Stages};
use crate::{Compiler, Diagnostic, Error, Source, Warnings, codes};

/// One shader on its way from the front end to the back end.
#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub(crate) module: Module,
    pub(crate) dialect: Dialect,
    stack: stack::Demand,
}

/// What comes with any outcome.
#[derive(Clone, Debug, Default)]
pub(crate) struct Remarks {
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) included_files: Vec<PathBuf>,
    pub(crate) missing_files: Vec<PathBuf>,
}

impl Remarks {
    pub(crate) fn join(all: impl IntoIterator<Item = Self>) -> Self {
        let mut joined = Self::default();
        let mut seen = rustc_hash::FxHashSet::default();
        for Self { diagnostics, included_files, missing_files } in all {
            joined.diagnostics.extend(diagnostics);
            joined.included_files.extend(included_files.into_iter().filter(|file| seen.insert(file.clone())));
            joined.missing_files.extend(missing_files.into_iter().filter(|file| seen.insert(file.clone())));
        }
        joined
    }

    fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.0.severity == Severity::Error)
    }
}

/// What the steps for one shader share.
pub(crate) struct Session<'a> {
    options: &'a Compiler,
    source: &'a Source,
    diagnostics: Diagnostics,
    /// Diagnostics that were resolved at once, since they may point into another stage.
    reports: Vec<Report>,
    pub(crate) sources: Arc<SourceMap>,
    included_files: Vec<PathBuf>,
    missing_files: Vec<PathBuf>,
    is_for_editor: bool,
}

impl<'a> Session<'a> {
    pub(crate) fn new(options: &'a Compiler, source: &'a Source) -> Self {
        let (diagnostics, reports, sources, included_files, missing_files) = Default::default();
        Self { options, source, diagnostics, reports, sources, included_files, missing_files, is_for_editor: false }
    }

    /// Runs `steps`. They have succeeded if they give a result, report no error and do not panic.
    pub(crate) fn run<T>(
        options: &'a Compiler,
        source: &'a Source,
        steps: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Result<(T, Remarks), Error> {
        let mut session = Self::new(options, source);
        // After a panic the session is only read, for what had been reported by then.
        let result = panic::catch_unwind(AssertUnwindSafe(|| steps(&mut session)))
            .unwrap_or_else(|payload| session.internal_error("it panicked", panic_message(&*payload)));
        if result.is_none() && !session.diagnostics.has_errors() {
            session.internal_error::<()>("it gave up", "no reason was reported");
        }
        let remarks = session.into_remarks();
        match result {
            Some(result) if !remarks.has_errors() => Ok((result, remarks)),
            _ => Err(Error(remarks)),
        }
    }

    fn has_errors(&self) -> bool {
        self.diagnostics.has_errors() || self.reports.iter().any(|report| report.severity == Severity::Error)
    }

    fn add_report(&mut self, report: Report) {
        if self.reports.len() < MAX_ERRORS {
            self.reports.push(report);
        }
    }

    /// Reports an error that is about the shader as a whole.
    fn fail<T>(&mut self, code: &'static Code, message: String) -> Option<T> {
        self.diagnostics.report(code.at(Span::NONE, message));
        None
    }

    fn internal_error<T>(&mut self, what: &str, detail: &str) -> Option<T> {
        let error =
            codes::INTERNAL.at(Span::NONE, format!("internal compiler error in `{}`: {what}", self.source.name()));
        let plea =
            concat!("this is a bug in Seedance ", env!("CARGO_PKG_VERSION"), "; please report it with the shader");
        self.diagnostics.report(error.note(detail).help(plea));
        None
    }

    fn into_remarks(self) -> Remarks {
        let is_shown = |severity| (severity, self.options.warnings) != (Severity::Warning, Warnings::Ignore);
        let own = self.diagnostics.iter().filter(|it| is_shown(it.severity)).map(|it| self.sources.report(it));
        let reports = own.chain(self.reports.into_iter().filter(|report| is_shown(report.severity)));
        let diagnostics = reports.map(|mut report| {
            if (report.severity, self.options.warnings) == (Severity::Warning, Warnings::Deny) {
                report.severity = Severity::Error;
                report.notes.push("warnings are being treated as errors".into());
            }
            if report.primary.is_none() && !report.message.contains(&self.source.name()) {
                report.message += &format!(" (in `{}`)", self.source.name());
            }
            Diagnostic(report)
        });
        Remarks {
            diagnostics: diagnostics.collect(),
            included_files: self.included_files,
            missing_files: self.missing_files,
        }
    }
}

fn panic_message(payload: &(dyn Any + Send)) -> &str {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("there is no message")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn only_error(steps: impl FnOnce(&mut Session<'_>) -> Option<()>) -> Diagnostic {
        let error = Session::run(&Compiler::new(), &Source::text("a.frag", ""), steps).unwrap_err();
        let [diagnostic] = error.diagnostics() else { panic!("{error}") };
        diagnostic.clone()
    }

    #[test]
    fn a_panic_is_an_internal_error() {
        let error = only_error(|_| panic!("index {} is out of range", 7));
        assert_eq!(error.message(), "internal compiler error in `a.frag`: it panicked");
        assert_eq!(error.notes().collect::<Vec<_>>(), ["index 7 is out of range"]);
    }

    #[test]
    fn a_failure_is_never_silent() {
        assert_eq!(only_error(|_| None).code(), codes::INTERNAL.id);
    }

    #[test]
    fn a_refused_module_is_an_internal_error() {
        let error = only_error(|session| {
            let refusal = seedance_spirv::Validation::Refused("bad id".into());
            session.accept(Vec::new(), refusal).map(drop)
        });
        assert_eq!((error.code(), error.notes().next()), (codes::INTERNAL.id, Some("bad id")));
    }
}
