//! Why a shader is not translated.

use std::error::Error;

use seedance_source::{Diagnostic, Span};

use crate::{Language, codes};

pub(crate) type Outcome<T> = Result<T, Refusal>;

#[derive(Debug)]
pub(crate) struct Refusal {
    /// The subject of "… cannot be translated".
    what: String,
    span: Span,
    note: Option<String>,
    help: Option<&'static str>,
}

impl Refusal {
    pub(crate) fn new(what: impl Into<String>) -> Self {
        Self { what: what.into(), span: Span::NONE, note: None, help: None }
    }

    /// For what naga refuses. The innermost cause is the one that names no handles of its own.
    pub(crate) fn by_naga(what: &str, error: &dyn Error) -> Self {
        let cause = std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error);
        Self { note: Some(format!("naga says: {cause}")), ..Self::new(what) }
    }

    /// Places it at `span`, unless it has a place.
    pub(crate) fn or_at(self, span: Span) -> Self {
        if self.span.is_none() { Self { span, ..self } } else { self }
    }

    pub(crate) fn help(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }

    pub(crate) fn into_diagnostic(self, language: Language) -> Diagnostic {
        let message = format!("{} cannot be translated to {}", self.what, language.name());
        let mut diagnostic = codes::NOT_TRANSLATABLE.at(self.span, message);
        diagnostic.notes.extend(self.note);
        diagnostic.help.extend(self.help.map(String::from));
        diagnostic
    }
}

/// A refusal that is placed by whoever knows the instruction or the declaration at hand.
pub(crate) fn refuse<T>(what: impl Into<String>) -> Outcome<T> {
    Err(Refusal::new(what))
}
