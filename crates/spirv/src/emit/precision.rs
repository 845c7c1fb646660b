//! Finds the relaxed values that are written without `RelaxedPrecision`, which is always allowed.
//!
//! NVIDIA's driver (580) computes relaxed arithmetic in 16 bits, and then refuses to make a pipeline if the result is
//! an argument of a call, or if both choices of a select at full precision are such results.

use seedance_ir::{Function, InstFlags, Local, Op, Value};
use seedance_source::SideTable;

pub(super) struct FullPrecision(SideTable<Local, bool>);

impl FullPrecision {
    pub(super) fn of(function: &Function) -> Self {
        let mut full = Self(SideTable::with_len(function.local_capacity()));
        // Backwards, since a select that loses its decoration passes that on.
        for inst in function.all_insts().into_iter().rev() {
            let is_full = || !function[inst].flags.contains(InstFlags::RELAXED) || full.includes(function.result(inst));
            let needed = match (function[inst].op, function.args(inst)) {
                (Op::Call(_), args) => args,
                (Op::Select, args) if is_full() => &args[2..],
                (Op::Tag { .. }, args) if full.includes(function.result(inst)) => args,
                _ => &[],
            };
            needed.iter().filter_map(|value| value.as_local()).for_each(|local| full.0[local] = true);
        }
        full
    }

    pub(super) fn includes(&self, value: Value) -> bool {
        value.as_local().is_some_and(|local| self.0[local])
    }
}
