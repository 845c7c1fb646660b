//! Renumbers an old module before it is copied from.
//!
//! An instruction more or less moves every later id, which would leave hardly a run of bytes to copy. A shift is a
//! guess, made without the grammar: the words that it gets wrong are mended by the splices like any other change.

use std::collections::BTreeMap;

use crate::spirv::{self, BOUND};
use crate::wire::record;

/// Adds `by` to every word from `first` to the module's bound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shift {
    first: u32,
    by: i64,
}

record!(Shift { first: u32, by: i64; });

impl Shift {
    /// The shift under which the ends of the two modules agree best.
    pub(super) fn guess(old: &[u8], new: &[u8]) -> Option<Self> {
        let bound = spirv::words(old).nth(BOUND)?;
        let by = i64::from(spirv::words(new).nth(BOUND)?) - i64::from(bound);
        // For each old word, how many more would match if it were shifted.
        let mut gains = BTreeMap::<u32, i64>::new();
        for (old, new) in spirv::words(old).rev().zip(spirv::words(new).rev()).filter(|&(old, _)| old <= bound) {
            *gains.entry(old).or_default() += i64::from(i64::from(old) + by == i64::from(new)) - i64::from(old == new);
        }
        let totals = gains.into_iter().rev().scan(0, |total, (first, gain)| {
            *total += gain;
            Some((*total, first))
        });
        totals.max().filter(|&(total, _)| total > 0).map(|(_, first)| Self { first, by })
    }

    pub(super) fn apply(self, module: &[u8]) -> Vec<u8> {
        let moved = self.first..=spirv::words(module).nth(BOUND).unwrap_or(0);
        let shift = |word| if moved.contains(&word) { u32::wrapping_add(word, self.by as u32) } else { word };
        spirv::words(module).map(shift).flat_map(u32::to_le_bytes).collect()
    }
}
