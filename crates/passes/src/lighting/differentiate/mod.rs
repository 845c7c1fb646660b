//! Turns `gradient` and `grad_light` into code, by forward-mode differentiation.
//!
//! The gradients of a function that share their variables form a batch, which is served by one *sweep* over the
//! instructions from the variables' watches to the last of the gradients. Starting at the watch is what makes
//! everything earlier, and earlier iterations of a loop around it, constant.
//!
//! 1. [`activity`] finds the values that both depend on a variable and reach a gradient. Only they get a tangent.
//! 2. [`sweep`] leaves each instruction where it is, and adds its tangent by the [`rules`].
//! 3. [`calls`] redirects a call to a copy of the callee that also computes tangents.
//!
//! A sweep leaves plain code, so a gradient of a gradient needs nothing but the right order: callees come before their
//! callers, and a gradient waits for those that it depends on.

mod accumulate;
mod activity;
mod batch;
mod calls;
mod carriers;
mod directions;
mod factor;
mod formula;
mod inline;
mod linear;
mod report;
pub(super) mod rules;
mod shadows;
mod sweep;
mod tangents;

use rustc_hash::FxHashSet;
use seedance_ir::{FunctionId, Inst, Module, Op};
use seedance_source::{Diagnostics, SideTable, Span};

use self::activity::Activity;
use self::batch::Batch;
use self::calls::Variants;
use super::codes::{DERIVATIVE_TOO_LARGE, UNBOUNDED_ORDER};
use super::flow::Flow;
use crate::Goal;
use crate::support::Structure;

/// How many instructions differentiation may add to any module, and how many more for each that it has.
const BASE_BUDGET: usize = 100_000;
const BUDGET_PER_INST: usize = 64;

/// Replaces each gradient by a `watch` or `no_grad` of its value. After an error the module is of no further use.
pub(super) fn lower(module: &mut Module, goal: Option<Goal>, diagnostics: &mut Diagnostics) {
    batch::split_grad_light(module);
    let limit = BASE_BUDGET + BUDGET_PER_INST * module.functions.values().map(|f| f.inst_capacity()).sum::<usize>();
    let functions = module.reachable_functions();
    let (variants, levels, nonzero, zero) = (Variants::new(limit), Default::default(), Default::default(), Vec::new());
    let mut pass = Pass { module, goal, diagnostics, variants, levels, nonzero, zero };
    if let Err(TooLarge(span)) = functions.into_iter().try_for_each(|id| pass.lower_function(id)) {
        let message = format!("the code for this gradient needs more than {limit} instructions");
        return pass.diagnostics.report(DERIVATIVE_TOO_LARGE.at(span, message));
    }
    // The two halves of a `grad_light` share a span, and many a light depends on only one of them.
    for warning in pass.zero.into_iter().filter(|warning| !pass.nonzero.contains(&warning.primary.span)) {
        pass.diagnostics.report(warning);
    }
}

/// The gradient at this span used up the budget.
struct TooLarge(Span);

struct Pass<'a> {
    module: &'a mut Module,
    goal: Option<Goal>,
    diagnostics: &'a mut Diagnostics,
    variants: Variants,
    /// How many sets of shadow globals a function and its callees use. Sweeps that overlap in time need one each.
    levels: SideTable<FunctionId, u32>,
    nonzero: FxHashSet<Span>,
    zero: Vec<seedance_source::Diagnostic>,
}

impl Pass<'_> {
    fn lower_function(&mut self, id: FunctionId) -> Result<(), TooLarge> {
        self.levels[id] = self.module.callees(id).into_iter().map(|callee| self.levels[callee]).max().unwrap_or(0);
        if !super::holds(&self.module.functions[id], |op| op == Op::Gradient) {
            return Ok(());
        }
        if self.goal == Some(Goal::Speed) {
            inline::active_calls(self.module, id, &mut self.variants.summaries);
        }
        let structure = Structure::of(&self.module.functions[id]);
        let (mut batches, unwatched) = batch::collect(&self.module.functions[id], &structure);
        for gradient in unwatched {
            self.diagnostics.report(report::unknown_variable(&self.module.functions[id], gradient));
            self.make_zero(id, gradient);
        }
        while !batches.is_empty() {
            let mut progress = false;
            for batch in &mut batches {
                progress |= self.lower_ready(id, batch, &structure)?;
            }
            if !progress {
                self.break_cycle(id, &mut batches);
            }
            batches.retain(|batch| !batch.gradients.is_empty());
        }
        Ok(())
    }

    /// Lowers those gradients of `batch` that wait for no other, and says whether there were any.
    fn lower_ready(&mut self, id: FunctionId, batch: &mut Batch, structure: &Structure) -> Result<bool, TooLarge> {
        let flow = batch.flow(self.module, id, structure, &mut self.variants.summaries);
        let function = &self.module.functions[id];
        let (stretch, varied) = (batch.stretch(function, structure), batch.varied(&flow));
        let waiting = activity::behind_gradients(&flow, &varied);
        let value_of = |gradient: Inst| flow.nodes(function.args(gradient)[0]);
        let ready: Vec<_> =
            batch.gradients.extract_if(.., |&mut gradient| !value_of(gradient).any(|y| waiting.holds(y))).collect();
        let Some(&first) = ready.first() else { return Ok(false) };

        let (span, activity) =
            (function[first].span, Activity::new(&flow, varied, ready.iter().flat_map(|&g| value_of(g))));
        if self.check(id, batch, &ready, &activity, &flow) {
            let (level, variants) = (self.levels[id], &mut self.variants);
            self.levels[id] += 1;
            self.module.edit(id, |module, function| {
                let size = function.inst_capacity();
                let context = sweep::Context { activity: &activity, level, variants };
                sweep::gradients(module, function, context, stretch, &batch.sources, &ready);
                variants.spend(function.inst_capacity() - size);
            });
            self.variants.finish(self.module).ok_or(TooLarge(span))?;
        } else {
            ready.into_iter().for_each(|gradient| self.make_zero(id, gradient));
        }
        Ok(true)
    }

    /// Says whether the gradients exist, and notes those that are always zero.
    fn check(
        &mut self,
        id: FunctionId,
        batch: &Batch,
        gradients: &[Inst],
        activity: &Activity<'_>,
        flow: &Flow,
    ) -> bool {
        let function = &self.module.functions[id];
        if let Some(error) = report::obstruction(self.module, function, activity, gradients) {
            self.diagnostics.report(error);
            self.nonzero.extend(gradients.iter().map(|&gradient| function[gradient].span));
            return false;
        }
        for &gradient in gradients {
            let (y, x) = (function.args(gradient)[0], function.args(gradient)[1]);
            if flow.nodes(y).any(|node| activity.of_node(node).holds(batch.group_of(x))) {
                self.nonzero.insert(function[gradient].span);
            } else {
                self.zero.push(report::always_zero(self.module, function, gradient));
            }
        }
        true
    }

    /// Reports that every gradient that is left waits for another.
    fn break_cycle(&mut self, id: FunctionId, batches: &mut [Batch]) {
        let stuck: Vec<_> = batches.iter_mut().flat_map(|batch| batch.gradients.drain(..)).collect();
        let error = UNBOUNDED_ORDER.at(self.module.functions[id][stuck[0]].span, "this gradient has no highest order");
        self.diagnostics.report(
            error
                .label("its value depends on a gradient that feeds back into itself around a loop")
                .help("declare the variable inside the loop, or wrap the gradient in `no_grad`"),
        );
        stuck.into_iter().for_each(|gradient| self.make_zero(id, gradient));
    }

    fn make_zero(&mut self, id: FunctionId, gradient: Inst) {
        self.module.edit(id, |module, function| {
            let zero = module.constants.zero(module.type_of(function, function.result(gradient)));
            function[gradient].op = Op::NoGrad;
            function.set_args(gradient, &[zero.into()]);
        });
    }
}
