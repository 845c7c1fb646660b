//! Errors and warnings, with their places in the source resolved.

use std::fmt;
use std::ops::Range;

use seedance_source::{Report, ReportFix, ReportLabel};
use serde::Serialize;

/// How bad a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The shader compiles, but may not do what was meant.
    Warning,
    /// The shader does not compile.
    Error,
}

/// How a [`Diagnostic`] is [rendered](Diagnostic::render).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Style {
    /// With snippets of the source.
    Human,
    /// The same, with ANSI colours.
    Colored,
    /// One line: `lit.frag:3:5: error[E0301]: message`.
    Short,
    /// One line of JSON, which has every part of the diagnostic and its `Human` form as `rendered`.
    Json,
}

/// One error or warning. `Display` and `Debug` show it in [`Style::Human`].
#[derive(Clone, PartialEq)]
pub struct Diagnostic(pub(crate) Report);

impl Diagnostic {
    /// The kind of problem, such as `E0301`, which [`explain`](crate::explain) knows.
    pub fn code(&self) -> &str {
        self.0.code
    }

    /// Under [`Warnings::Deny`](crate::Warnings::Deny), a warning is an error here and keeps its code.
    pub fn severity(&self) -> Severity {
        match self.0.severity {
            seedance_source::Severity::Warning => Severity::Warning,
            seedance_source::Severity::Error => Severity::Error,
        }
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where it is, unless it is about no place in particular.
    pub fn location(&self) -> Option<Location<'_>> {
        self.0.primary.as_ref().map(|label| Location(&label.location))
    }

    /// The places to show: its own, the related ones, and then the macro bodies that it was expanded from.
    pub fn labels(&self) -> impl Iterator<Item = Label<'_>> {
        self.0.primary.iter().chain(&self.0.secondary).chain(&self.0.expanded_from).map(Label)
    }

    /// The `#include`s that led to it, innermost first.
    pub fn included_from(&self) -> impl Iterator<Item = Location<'_>> {
        self.0.included_from.iter().map(Location)
    }

    /// Further facts.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.0.notes.iter().map(String::as_str)
    }

    /// Advice that is not an edit.
    pub fn help(&self) -> impl Iterator<Item = &str> {
        self.0.help.iter().map(String::as_str)
    }

    /// Edits that would resolve it.
    pub fn fixes(&self) -> impl Iterator<Item = Fix<'_>> {
        self.0.fixes.iter().map(Fix)
    }

    /// The text to print, which ends in a newline.
    pub fn render(&self, style: Style) -> String {
        match style {
            Style::Human => self.0.render(seedance_source::Style::Human),
            Style::Colored => self.0.render(seedance_source::Style::Colored),
            Style::Short => self.0.render(seedance_source::Style::Short),
            Style::Json => self.json(),
        }
    }

    fn json(&self) -> String {
        #[derive(Serialize)]
        struct Rendered<'a> {
            #[serde(flatten)]
            report: &'a Report,
            rendered: String,
        }
        let json = serde_json::to_string(&Rendered { report: &self.0, rendered: self.render(Style::Human) });
        json.expect("a report holds only strings, numbers and lists") + "\n"
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.render(Style::Human).trim_end())
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A place that a [`Diagnostic`] points at.
#[derive(Clone, Copy, Debug)]
pub struct Label<'a>(&'a ReportLabel);

impl<'a> Label<'a> {
    /// What to say there, which may be nothing.
    pub fn message(self) -> &'a str {
        &self.0.message
    }

    /// The place.
    pub fn location(self) -> Location<'a> {
        Location(&self.0.location)
    }
}

/// An edit that would resolve a [`Diagnostic`].
///
/// ```
/// use seedance::{Compiler, Source};
///
/// let mut text = String::from("#version 450\nvoid main() { float a = lenght(vec2(1)); }");
/// let error = Compiler::new().check(&Source::text("a.frag", &*text)).unwrap_err();
/// let fix = error.diagnostics()[0].fixes().next().unwrap();
/// text.replace_range(fix.location().bytes(), fix.replacement());
/// assert!(text.contains("length(vec2(1))"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Fix<'a>(&'a ReportFix);

impl<'a> Fix<'a> {
    /// What the edit does.
    pub fn message(self) -> &'a str {
        &self.0.message
    }

    /// The text to replace, which for an insertion is empty.
    pub fn location(self) -> Location<'a> {
        Location(&self.0.location)
    }

    /// What to put there.
    pub fn replacement(self) -> &'a str {
        &self.0.replacement
    }
}

/// A stretch of a file. Lines and columns count from 1, columns in characters. It displays as `file:line:column`.
///
/// `#line` changes the [`file`](Self::file) and the lines, but not the [`path`](Self::path) or the
/// [`bytes`](Self::bytes).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a>(pub(crate) &'a seedance_source::Location);

impl<'a> Location<'a> {
    /// The name to report.
    pub fn file(self) -> &'a str {
        &self.0.file
    }

    /// The line of the first character.
    pub fn line(self) -> u32 {
        self.0.line
    }

    /// The column of the first character.
    pub fn column(self) -> u32 {
        self.0.column
    }

    /// The line on which it ends.
    pub fn end_line(self) -> u32 {
        self.0.end_line
    }

    /// The column just past the last character.
    pub fn end_column(self) -> u32 {
        self.0.end_column
    }

    /// The file that really holds the text.
    pub fn path(self) -> &'a str {
        &self.0.path
    }

    /// Where the text is in that file; for a file in UTF-16, in its UTF-8 form.
    pub fn bytes(self) -> Range<usize> {
        self.0.bytes.clone()
    }
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
