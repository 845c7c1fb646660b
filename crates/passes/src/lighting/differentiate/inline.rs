//! Inlines the small callees that a gradient passes through, before it is taken.
//!
//! A tangent crosses a call with all its lanes multiplied out. Shading code is mostly short functions, so with the
//! calls in place `accumulate` would have little to work on, and inlining afterwards cannot make up for that.

use rustc_hash::FxHashSet;
use seedance_ir::{Function, FunctionId, Inst, Module};
use seedance_source::Handle;

use super::activity::Activity;
use super::batch::{self, Batch};
use crate::inline::Inliner;
use crate::lighting::flow::Summaries;
use crate::support::Structure;

/// The largest callee that is inlined. In a larger one, what happens at its ends matters little.
const LARGEST_CALLEE: u32 = 200;
/// How much one function may grow.
const MOST_GROWTH: u32 = 2000;

pub(super) fn active_calls(module: &mut Module, id: FunctionId, summaries: &mut Summaries) {
    let structure = Structure::of(&module.functions[id]);
    let mut active = FxHashSet::default();
    for batch in batch::collect(&module.functions[id], &structure).0 {
        // The error names the calls on its path, with or without optimisation.
        let Some(calls) = calls_of(module, id, &batch, &structure, summaries) else { return };
        active.extend(calls);
    }
    let (first_copy, mut room) = (module.functions[id].inst_capacity(), MOST_GROWTH);
    Inliner::inline_chosen(module, id, &mut |call, callee: &Function, size| {
        // A tag on a result lasts only as long as the call.
        let is_suitable = callee.tag.is_none() && size <= LARGEST_CALLEE.min(room);
        let is_chosen = is_suitable && (call.index() >= first_copy || active.contains(&call));
        room -= if is_chosen { size } else { 0 };
        is_chosen
    });
}

/// The calls that the gradients of `batch` pass through, unless they have no derivative.
fn calls_of(
    module: &Module,
    id: FunctionId,
    batch: &Batch,
    structure: &Structure,
    summaries: &mut Summaries,
) -> Option<Vec<Inst>> {
    let (function, flow) = (&module.functions[id], batch.flow(module, id, structure, summaries));
    let goals = batch.gradients.iter().flat_map(|&gradient| flow.nodes(function.args(gradient)[0]));
    let activity = Activity::new(&flow, batch.varied(&flow), goals);
    let is_active = |call: &Inst| flow.call(*call).outputs.iter().any(|&node| !activity.of_node(node).is_empty());
    activity.blockage().is_none().then(|| flow.calls().filter(is_active).collect())
}
