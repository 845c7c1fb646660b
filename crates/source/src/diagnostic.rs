//! What the compiler has to say about a shader.

use crate::Span;

/// Errors after this many in one file are not reported.
pub const MAX_ERRORS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    Error,
}

/// One kind of problem. Declare these with [`codes!`](crate::codes).
#[derive(Debug, PartialEq, Eq)]
pub struct Code {
    /// `E0301` for an error, `W0301` for a warning.
    pub id: &'static str,
    documentation: &'static str,
}

impl Code {
    #[doc(hidden)]
    pub const fn new(id: &'static str, documentation: &'static str) -> Self {
        Self { id, documentation }
    }

    pub fn severity(&self) -> Severity {
        if self.id.starts_with('W') { Severity::Warning } else { Severity::Error }
    }

    /// The Markdown that `seedc explain` prints.
    pub fn explanation(&self) -> String {
        self.documentation.lines().flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect()
    }

    /// A diagnostic of this kind that points at `span`.
    #[cold]
    pub fn at(&'static self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            code: self,
            severity: self.severity(),
            message: message.into(),
            primary: Label { span, message: String::new() },
            secondary: Vec::new(),
            notes: Vec::new(),
            help: Vec::new(),
            fixes: Vec::new(),
        }
    }
}

/// Declares a crate's [`Code`]s, each explained by its doc comment, and the list `ALL`.
#[macro_export]
macro_rules! codes {
    ($($(#[doc = $line:literal])+ $name:ident = $id:literal;)+) => {
        $($(#[doc = $line])+ pub static $name: $crate::Code = $crate::Code::new($id, concat!($($line, "\n"),+));)+

        /// Every code of this module.
        pub static ALL: &[&$crate::Code] = &[$(&$name),+];
    };
}

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

/// An edit that would resolve a diagnostic.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub message: String,
    pub span: Span,
    pub replacement: String,
}

#[derive(Clone, Debug, PartialEq)]
#[must_use = "a diagnostic does nothing until it is reported"]
pub struct Diagnostic {
    pub code: &'static Code,
    pub severity: Severity,
    pub message: String,
    pub primary: Label,
    pub secondary: Vec<Label>,
    pub notes: Vec<String>,
    pub help: Vec<String>,
    pub fixes: Vec<Fix>,
}

impl Diagnostic {
    /// Words under the primary span.
    pub fn label(mut self, message: impl Into<String>) -> Self {
        self.primary.message = message.into();
        self
    }

    /// Points at a related place, unless `span` is [`Span::NONE`].
    pub fn also(mut self, span: Span, message: impl Into<String>) -> Self {
        if !span.is_none() {
            self.secondary.push(Label { span, message: message.into() });
        }
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help.push(help.into());
        self
    }

    pub fn fix(mut self, message: impl Into<String>, span: Span, replacement: impl Into<String>) -> Self {
        self.fixes.push(Fix { message: message.into(), span, replacement: replacement.into() });
        self
    }

    /// Offers `suggestion`, if there is one, in place of the primary span.
    pub fn did_you_mean(self, suggestion: Option<&str>) -> Self {
        let span = self.primary.span;
        match suggestion {
            Some(name) => self.fix(format!("did you mean `{name}`?"), span, name),
            None => self,
        }
    }
}

/// The diagnostics of one compilation, in the order they were found.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    reported: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
}

impl Diagnostics {
    /// Records `diagnostic`, unless it repeats an earlier one or [`MAX_ERRORS`] of its severity came before it.
    #[cold]
    pub fn report(&mut self, diagnostic: Diagnostic) {
        let count = match diagnostic.severity {
            Severity::Error => &mut self.errors,
            Severity::Warning => &mut self.warnings,
        };
        if *count < MAX_ERRORS && !self.reported.contains(&diagnostic) {
            *count += 1;
            self.reported.push(diagnostic);
        }
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    /// Whether further errors would be dropped, so that there is no point in looking for them.
    pub fn is_full(&self) -> bool {
        self.errors >= MAX_ERRORS
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Diagnostic> {
        self.reported.iter()
    }

    pub fn into_vec(self) -> Vec<Diagnostic> {
        self.reported
    }
}
