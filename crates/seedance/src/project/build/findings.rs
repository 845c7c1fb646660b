//! The diagnostics of many variants, each once.

use std::collections::HashMap;

use seedance_source::MAX_ERRORS;

use crate::project::{Pipeline, Variant};
use crate::{Diagnostic, Severity, Style};

/// Two diagnostics that have the same code, place and message are one.
pub(super) fn identity(diagnostic: &Diagnostic) -> String {
    diagnostic.render(Style::Short)
}

#[derive(Default)]
pub(super) struct Findings<'a> {
    found: Vec<Finding<'a>>,
    indices: HashMap<String, usize>,
    errors: usize,
}

struct Finding<'a> {
    diagnostic: Diagnostic,
    variants: usize,
    example: Option<Variant<'a>>,
}

impl<'a> Findings<'a> {
    /// Gives what [`blame`](Self::blame) takes, unless there are too many of its severity already.
    pub(super) fn add(&mut self, diagnostic: Diagnostic) -> Option<usize> {
        let identity = identity(&diagnostic);
        if let Some(&index) = self.indices.get(&identity) {
            return Some(index);
        }
        let is_error = diagnostic.severity() == Severity::Error;
        if if is_error { self.errors } else { self.found.len() - self.errors } >= MAX_ERRORS {
            return None;
        }
        self.errors += usize::from(is_error);
        self.indices.insert(identity, self.found.len());
        self.found.push(Finding { diagnostic, variants: 0, example: None });
        Some(self.found.len() - 1)
    }

    /// Records that `variant` has a finding.
    pub(super) fn blame(&mut self, index: usize, variant: Variant<'a>) {
        let finding = &mut self.found[index];
        finding.variants += 1;
        finding.example.get_or_insert(variant);
    }

    pub(super) fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// A finding that only some variants have says which.
    pub(super) fn into_diagnostics(self, pipeline: &Pipeline) -> Vec<Diagnostic> {
        let (name, all) = (pipeline.name(), pipeline.variants.len());
        let noted = |Finding { mut diagnostic, variants, example }| {
            diagnostic.0.notes.extend(example.filter(|_| variants < all).map(|example| match variants {
                1 => format!("in the variant `{example}` of `{name}`"),
                _ => format!("in {variants} of the {all} variants of `{name}`, such as `{example}`"),
            }));
            diagnostic
        };
        self.found.into_iter().map(noted).collect()
    }
}
