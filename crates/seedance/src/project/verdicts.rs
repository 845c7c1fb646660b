//! What the validator has said in one build, so that it sees each distinct module once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use seedance_spirv::{BlockLayout, Target, Validation};

use super::digest::Digest;

#[derive(Debug, Default)]
pub(crate) struct Verdicts(Mutex<HashMap<Digest, Arc<OnceLock<Validation>>>>);

impl Verdicts {
    pub(crate) fn validate(&self, words: &[u32], target: Target, layout: BlockLayout) -> Validation {
        let key = Digest::of([format!("{target:?} {layout:?}").as_bytes(), bytemuck::cast_slice(words)]);
        let verdict = Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default());
        verdict.get_or_init(|| seedance_spirv::validate(words, target, layout)).clone()
    }

    /// How many modules were judged, and how many could not be.
    pub(super) fn counts(&self) -> (usize, usize) {
        let verdicts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let unjudged = verdicts.values().filter(|it| matches!(it.get(), Some(Validation::NotValidated(_)))).count();
        (verdicts.len() - unjudged, unjudged)
    }
}
