//! Takes out of an `if` what both of its arms do.
//!
//! A value that both compute is computed before the `if`. A store to one place with which both end is made after it.
//! What involves other invocations stays where it is, and so does a load or a division that may not be reached.

use seedance_ir::{Block, Builder, Effects, Function, Inst, Module, Op, Terminator};
use seedance_source::SideTable;

use crate::context::Context;
use crate::simplify::{Expressions, is_numbered};
use crate::support::{Scopes, ValueMap, append, rebuild};

/// Returns whether it moved any value.
pub(crate) fn merge(module: &mut Module, function: &mut Function, context: &Context) -> bool {
    let (expressions, map, moved) = Default::default();
    let mut merger = Merger { context, expressions, map, moved };
    rebuild(module, function, |builder, inst| match builder.function[inst].op {
        Op::If { then, otherwise } => {
            merger.hoist(builder, then, otherwise);
            append(builder, inst);
            merger.sink_stores(builder, inst, [then, otherwise]);
        }
        _ => append(builder, inst),
    });
    merger.map.apply_everywhere(function);
    !merger.map.is_empty()
}

struct Merger<'a> {
    context: &'a Context,
    expressions: Expressions,
    map: ValueMap,
    moved: SideTable<Inst, bool>,
}

impl Merger<'_> {
    /// The instructions of `arm` that could as well run before it.
    fn movable(&self, builder: &Builder<'_>, arm: Block) -> Vec<Inst> {
        let (function, mut is_certain) = (&*builder.function, true);
        let can_move = |&inst: &Inst| {
            let effects = function.effects(inst);
            is_certain &= effects.contains(Effects::REMOVABLE) || function[inst].op == Op::Store;
            (is_certain || effects.contains(Effects::SPECULATABLE))
                && !effects.contains(Effects::CONVERGENT)
                && is_numbered(builder.module, function, inst, self.context)
        };
        function[arm].insts.iter().copied().filter(can_move).collect()
    }

    /// The arguments of two equal instructions are visible in both arms, so they are visible before the `if` too.
    fn hoist(&mut self, builder: &mut Builder<'_>, then: Block, otherwise: Block) {
        if builder.function[then].insts.len() == 1 || builder.function[otherwise].insts.len() == 1 {
            return;
        }
        let mut scopes = Scopes::default();
        scopes.open(then);
        for inst in self.movable(builder, then) {
            self.map.apply(builder.function, inst);
            self.expressions.find_or_add(builder.function, inst, then, &scopes);
        }
        let mut hoisted = Vec::new();
        for inst in self.movable(builder, otherwise) {
            self.map.apply(builder.function, inst);
            let Some(twin) = self.expressions.find_in(builder.function, inst, then) else { continue };
            self.map.insert_all(builder.function.results(inst), builder.function.results(twin));
            self.moved[inst] = true;
            if !std::mem::replace(&mut self.moved[twin], true) {
                hoisted.push(twin);
            }
        }
        for arm in [then, otherwise] {
            builder.function[arm].insts.retain(|&inst| !self.moved[inst]);
        }
        for inst in hoisted {
            self.moved[inst] = false;
            append(builder, inst);
        }
    }

    fn sink_stores(&mut self, builder: &mut Builder<'_>, region: Inst, arms: [Block; 2]) {
        let mut sunk = Vec::new();
        while let [Some(first), Some(second)] = arms.map(|arm| last_store(builder.function, arm)) {
            let function = &mut *builder.function;
            let [pointer, other] = [first, second].map(|(store, _)| self.map.resolve(function.args(store)[0]));
            if pointer != other || function[first.0].flags != function[second.0].flags {
                break;
            }
            let ty = builder.module.type_of(function, function.args(first.0)[1]);
            for (arm, (store, exit)) in arms.into_iter().zip([first, second]) {
                function.add_args(exit, [function.args(store)[1]]);
                let place = function[arm].insts.len() - 2;
                function[arm].insts.remove(place);
            }
            function.args_mut(first.0)[1] = function.add_result(region, ty);
            sunk.push(first.0);
        }
        sunk.into_iter().rev().for_each(|store| append(builder, store));
    }
}

/// A store that is followed only by a yield, and that yield.
fn last_store(function: &Function, arm: Block) -> Option<(Inst, Inst)> {
    let &[.., store, exit] = &function[arm].insts[..] else { return None };
    ((function[store].op, function[exit].op) == (Op::Store, Op::Exit(Terminator::Yield))).then_some((store, exit))
}
