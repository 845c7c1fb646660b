//! Diagnostics with their spans resolved, which outlive the compilation.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, FileId, Location, Severity, SourceMap, Span};

/// A longer line is shown only around the place of interest.
const MAX_LINE_BYTES: usize = 240;

/// Of a longer trail of macros, the two ends are shown.
const MAX_MACRO_TRAIL: usize = 6;

/// A [`Diagnostic`] that needs no [`SourceMap`] to be read, serialised or [rendered](Report::render).
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    /// Absent if the diagnostic is about no place in particular.
    pub primary: Option<ReportLabel>,
    pub secondary: Vec<ReportLabel>,
    /// The bodies of the macros that produced the primary span, innermost first.
    pub expanded_from: Vec<ReportLabel>,
    /// The `#include`s that led to the primary span, innermost first.
    pub included_from: Vec<Location>,
    pub notes: Vec<String>,
    pub help: Vec<String>,
    pub fixes: Vec<ReportFix>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ReportLabel {
    pub message: String,
    pub location: Location,
    #[serde(skip)]
    pub(crate) first: Excerpt,
    #[serde(skip)]
    pub(crate) last: Excerpt,
}

/// Putting `replacement` at `location` would resolve the diagnostic.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ReportFix {
    pub message: String,
    pub location: Location,
    pub replacement: String,
    /// The line to show, unless the fix covers several.
    #[serde(skip)]
    pub(crate) excerpt: Option<Excerpt>,
}

/// One line of source, or a window on a long one, made safe to print.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    /// The line's index in its file and the offset at which the window starts.
    pub(crate) key: (usize, usize),
    pub(crate) number: u32,
    pub(crate) text: String,
    /// The part of `text` that the span covers.
    pub(crate) marked: Range<usize>,
}

impl Report {
    /// Every place that it names.
    pub fn locations_mut(&mut self) -> impl Iterator<Item = &mut Location> {
        let labels = self.primary.iter_mut().chain(&mut self.secondary).chain(&mut self.expanded_from);
        let fixes = self.fixes.iter_mut().map(|fix| &mut fix.location);
        labels.map(|label| &mut label.location).chain(&mut self.included_from).chain(fixes)
    }
}

impl SourceMap {
    pub fn report(&self, diagnostic: &Diagnostic) -> Report {
        let span = diagnostic.primary.span;
        // What is missing after a macro is no fault of the macro's.
        let span = if span.start == span.end { self.unexpand(span) } else { span };
        let mut trail: Vec<_> = self.macro_trail(span).collect();
        if trail.len() > MAX_MACRO_TRAIL {
            trail.drain(MAX_MACRO_TRAIL / 2..trail.len() - MAX_MACRO_TRAIL / 2);
        }
        let expanded = |(name, part)| self.label(part, &format!("expanded from macro `{}`", self.text(name)));
        let mut report = Report {
            code: diagnostic.code.id,
            severity: diagnostic.severity,
            message: diagnostic.message.clone(),
            primary: self.label(span, &diagnostic.primary.message),
            secondary: diagnostic.secondary.iter().filter_map(|label| self.label(label.span, &label.message)).collect(),
            expanded_from: trail.into_iter().filter_map(expanded).collect(),
            included_from: self.include_trail(span).filter_map(|include| self.resolve(include)).collect(),
            notes: diagnostic.notes.clone(),
            help: diagnostic.help.clone(),
            fixes: Vec::new(),
        };
        for fix in &diagnostic.fixes {
            match self.label(self.written(fix.span), &fix.message) {
                Some(ReportLabel { message, location, first, last }) => {
                    let excerpt = (first == last).then_some(first);
                    report.fixes.push(ReportFix { message, location, replacement: fix.replacement.clone(), excerpt });
                }
                None => report.help.push(fix.message.clone()),
            }
        }
        report
    }

    fn label(&self, span: Span, message: &str) -> Option<ReportLabel> {
        let (id, bytes) = self.file_range(span)?;
        let first = self.excerpt(id, bytes.start, &bytes);
        let on_one_line = self.file(id).line_index(bytes.end) == first.key.0;
        let last = if on_one_line { first.clone() } else { self.excerpt(id, bytes.end, &bytes) };
        Some(ReportLabel { message: message.to_owned(), location: self.resolve(span)?, first, last })
    }

    /// The line around byte `focus`, with what it holds of `bytes` marked.
    fn excerpt(&self, id: FileId, focus: usize, bytes: &Range<usize>) -> Excerpt {
        let file = self.file(id);
        let index = file.line_index(focus);
        let line = file.line_range(index);
        let mut window = line.clone();
        if line.len() > MAX_LINE_BYTES {
            let boundary =
                |from: usize| (from..line.end).find(|&at| file.text().is_char_boundary(at)).unwrap_or(line.end);
            window.start = boundary(focus.saturating_sub(MAX_LINE_BYTES / 6).max(line.start));
            window.end = boundary(window.start + MAX_LINE_BYTES / 2);
        }
        let ellipsis = |is_cut| if is_cut { "..." } else { "" };
        let (before, after) = (ellipsis(window.start > line.start), ellipsis(window.end < line.end));
        let mark = |offset: usize| before.len() + offset.clamp(window.start, window.end) - window.start;
        let shown: String = file.text()[window.clone()].chars().map(printable).collect();
        Excerpt {
            key: (index, window.start),
            number: self.line_at(id, focus).number,
            text: [before, &shown, after].concat(),
            marked: mark(bytes.start)..mark(bytes.end),
        }
    }
}

/// Keeps a shader from sending control codes to the terminal. The result is as long as `character` in UTF-8.
pub(crate) fn printable(character: char) -> char {
    match character {
        '\t' | '\n' => character,
        '\x0b' | '\x0c' | '\r' => ' ',
        _ if character.is_ascii_control() => '?',
        _ if character.is_control() => '¿',
        _ => character,
    }
}
