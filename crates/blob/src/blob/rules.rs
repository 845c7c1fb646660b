//! What makes a variant valid. The builder and the reader hold it to the same rules.

use super::table::{Axis, Specialization, VariantEntry};
use crate::{Reflection, Stage};

impl VariantEntry {
    /// The first rule that it breaks. Its indices into `reflections` are in range.
    pub(crate) fn fault(&self, axes: &[Axis], reflections: &[Reflection]) -> Option<&'static str> {
        let stages = || self.stages.iter().map(|stage| &reflections[stage.reflection]);
        let in_range = |(&choice, axis): (&u32, &Axis)| (choice as usize) < axis.values.len();
        if self.choices.len() != axes.len() || !self.choices.iter().zip(axes).all(in_range) {
            Some("a variant does not choose one value on each axis")
        } else if self.stages.is_empty() {
            Some("a variant has no stage")
        } else if !stages().is_sorted_by(|a, b| a.stage < b.stage || (a.stage == b.stage && a.stage.is_for_rays())) {
            Some("a variant has a stage twice")
        } else if self.stages.len() > 1 && stages().any(|reflection| reflection.stage == Stage::Compute) {
            Some("a variant has a compute stage beside others")
        } else if !stages().is_sorted_by(|a, b| a.stage.is_for_rays() == b.stage.is_for_rays()) {
            Some("a variant has stages for rays beside others")
        } else if !self.specialization.is_sorted_by(|a, b| a.id < b.id) {
            Some("a variant sets a specialization constant twice")
        } else if stages().any(|reflection| self.specialization.iter().any(|set| has_another_type(reflection, set))) {
            Some("a variant gives a specialization constant a value of another type")
        } else {
            None
        }
    }
}

/// A constant that the stage does not have is no fault: the optimiser may have removed it.
fn has_another_type(reflection: &Reflection, set: &Specialization) -> bool {
    let constants = &reflection.specialization_constants;
    constants.binary_search_by_key(&set.id, |it| it.id).is_ok_and(|index| constants[index].ty != set.value.scalar())
}
