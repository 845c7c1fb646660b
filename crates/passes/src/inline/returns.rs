//! Rewrites a function so that its only return is the last instruction of its body.
//!
//! A return inside a loop or a switch becomes a break that sets a flag, and the return follows the region, under the
//! flag. Then only `if`s are around the returns. The code after such an `if` moves into the arm that goes on, and both
//! arms yield the results. Where both arms go on, the rest of the block goes into a switch with one case, which each
//! return breaks out of.

use seedance_ir::{Block, Builder, Case, Function, Inst, Module, Op, Terminator, Type, Value, Values};

use crate::support::{Structure, Target, ValueMap, append, take_insts};

/// How many regions deeper the code may come to lie.
pub(super) const MOST_ADDED_DEPTH: u32 = MOST_NESTED_TAILS + 2;
const MOST_NESTED_TAILS: u32 = 12;

pub(super) fn has_one_return(function: &Function) -> bool {
    let body = function.body();
    let ends_in_return = matches!(function.terminator(body), Some((_, Terminator::Return)));
    ends_in_return && !function[body].insts.iter().any(|&inst| holds_return(function, inst))
}

pub(super) fn merge(module: &mut Module, function: &mut Function) {
    let (structure, types, body) = (Structure::of(function), function.result_types.clone(), function.body());
    let mut merger =
        Merger { builder: Builder::new(module, function, body), structure, types, map: ValueMap::default() };
    merger.lift(body, false, &mut Vec::new());
    merger.move_to_end(body, 0);
    merger.map.apply_everywhere(merger.builder.function);
}

fn is_return(function: &Function, inst: Inst) -> bool {
    function[inst].op == Op::Exit(Terminator::Return)
}

/// Whether a return is in the blocks of `inst`.
fn holds_return(function: &Function, inst: Inst) -> bool {
    let in_block =
        |block: Block| function[block].insts.iter().any(|&it| is_return(function, it) || holds_return(function, it));
    function[inst].op.is_region() && function.blocks_of(inst).into_iter().any(in_block)
}

struct Merger<'a> {
    builder: Builder<'a>,
    structure: Structure,
    /// Of the function's results.
    types: Vec<Type>,
    map: ValueMap,
}

impl Merger<'_> {
    /// Takes the returns out of the loops and switches in `block`, and adds those that remain to `returns`.
    fn lift(&mut self, block: Block, in_loop: bool, returns: &mut Vec<Inst>) {
        for inst in take_insts(self.builder.function, block) {
            let (op, first) = (self.builder.function[inst].op, returns.len());
            for nested in self.builder.function.blocks_of(inst) {
                self.lift(nested, in_loop || matches!(op, Op::Loop { .. }), returns);
            }
            (self.builder.block, self.builder.span) = (block, self.builder.function[inst].span);
            append(&mut self.builder, inst);
            let exit = match op {
                Op::Loop { .. } => Terminator::BreakLoop,
                // Breaking a loop goes through any switch.
                Op::Switch(_) if !in_loop => Terminator::BreakSwitch,
                _ => {
                    returns.extend(is_return(self.builder.function, inst).then_some(inst));
                    continue;
                }
            };
            if returns.len() > first {
                let inner = returns.split_off(first);
                returns.push(self.return_after(inst, exit, &inner));
            }
        }
    }

    /// Turns `returns` into exits from `region`, and gives the return that then follows it.
    fn return_after(&mut self, region: Inst, exit: Terminator, returns: &[Inst]) -> Inst {
        let builder = &mut self.builder;
        let result_types: Vec<_> = builder.function.results(region).iter().map(|&it| builder.type_of(it)).collect();
        let unused_results: Values = result_types.into_iter().map(|ty| builder.zero(ty)).collect();
        let added_types = || self.types.iter().copied().chain([Type::BOOL]);
        let not_returning: Values = added_types().map(|ty| builder.zero(ty)).collect();
        for other in self.structure.exits.to(Target::Results(region)) {
            builder.function.add_args(other, not_returning.iter().copied());
        }
        let raised = builder.filled(Type::BOOL, 1.0);
        for &inst in returns {
            let args: Values =
                unused_results.iter().chain(builder.function.args(inst)).copied().chain([raised]).collect();
            builder.function.set_args(inst, &args);
            builder.function[inst].op = Op::Exit(exit);
        }

        let added: Values = added_types().map(|ty| builder.function.add_result(region, ty)).collect();
        let (returned, flag) = added.split_at(self.types.len());
        let (then, otherwise) = (builder.function.add_block(), builder.function.add_block());
        builder.push(Op::If { then, otherwise }, flag, &[]);
        builder.within(otherwise, |builder| builder.exit(Terminator::Yield, &[]));
        builder.within(then, |builder| builder.push(Op::Exit(Terminator::Return), returned, &[]))
    }

    /// Leaves no return in `block` but its terminator. The function's body is made to end in one.
    fn move_to_end(&mut self, block: Block, depth: u32) {
        let function = &*self.builder.function;
        let Some(at) = function[block].insts.iter().position(|&inst| holds_return(function, inst)) else {
            if depth == 0 && !has_one_return(function) {
                self.wrap_in_switch(block, 0);
            }
            return;
        };
        let branch = function[block].insts[at];
        let arms = function.blocks_of(branch);
        let mut going_on = arms.iter().filter(|&&arm| matches!(function.terminator(arm), Some((_, Terminator::Yield))));
        let (first, second) = (going_on.next().copied(), going_on.next());
        if second.is_some() || depth == MOST_NESTED_TAILS {
            return self.wrap_in_switch(block, at);
        }
        let function = &mut *self.builder.function;
        let mut rest = function[block].insts.split_off(at + 1);
        if let Some(arm) = first {
            let exit = function[arm].insts.pop().expect("a terminator");
            self.map.insert_all(function.results(branch), function.args(exit));
            function[arm].insts.append(&mut rest);
        }
        function.retain_results(branch, |_, _| false);
        for arm in arms {
            self.move_to_end(arm, depth + 1);
            if let Some((exit, Terminator::Return)) = self.builder.function.terminator(arm) {
                self.builder.function[exit].op = Op::Exit(Terminator::Yield);
            }
        }
        self.return_results_of(branch, block);
    }

    fn wrap_in_switch(&mut self, block: Block, from: usize) {
        let selector: Value = self.builder.index(0);
        let function = &mut *self.builder.function;
        let (case, mut returns) = (function.add_block(), Vec::new());
        function[case].insts = function[block].insts.split_off(from);
        function.walk(case, &mut |inst| returns.extend(is_return(function, inst).then_some(inst)));
        returns.into_iter().for_each(|exit| function[exit].op = Op::Exit(Terminator::BreakSwitch));
        let cases = function.add_cases(vec![Case { values: Default::default(), is_default: true, block: case }]);
        self.builder.block = block;
        let switch = self.builder.push(Op::Switch(cases), &[selector], &[]);
        self.return_results_of(switch, block);
    }

    fn return_results_of(&mut self, region: Inst, block: Block) {
        let results: Values = self.types.iter().map(|&ty| self.builder.function.add_result(region, ty)).collect();
        self.builder.block = block;
        self.builder.exit(Terminator::Return, &results);
    }
}
