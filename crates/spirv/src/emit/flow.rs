//! Turns regions into structured control flow, and the arguments of their exits into phis.

use std::mem::replace;

use seedance_ir::{Block, Case, Inst, InstFlags, Op, Scalar, Terminator, Value};
use smallvec::SmallVec;
use spirv::{LoopControl, Op as Spv, SelectionControl};

use super::Id;
use super::constants::literal;
use super::function::FunctionWriter;
use super::limits::Limit;
use super::types::Ids;
use crate::SpirvVersion;

/// A block that is not written yet, with the branches to it.
#[derive(Default)]
pub(super) struct Target {
    /// Zero until something branches to it.
    label: Id,
    /// For each branch its arguments, then the block that it comes from.
    edges: Ids,
}

impl Target {
    fn at(label: Id) -> Self {
        Self { label, edges: Ids::new() }
    }

    fn add_edge(&mut self, args: &[Id], from: Id) {
        self.edges.extend_from_slice(args);
        self.edges.push(from);
    }
}

/// Where the exits of the innermost loop and switch lead.
#[derive(Default)]
pub(super) struct Exits {
    break_loop: Target,
    continue_loop: Target,
    break_switch: Target,
    /// The instruction that takes the place of the `discard` that comes next.
    pub(super) ending: Option<(Spv, Ids)>,
}

/// How the code that was just written ends. Either way, its last block is still open.
#[derive(Clone, Copy)]
pub(super) enum End {
    Exit(Terminator, Inst),
    /// In a merge block that nothing branches to.
    Unreachable,
}

/// `None` if the code after a region runs.
type After = Option<End>;

fn selection_control(flags: InstFlags) -> SelectionControl {
    hint(flags, SelectionControl::FLATTEN, SelectionControl::DONT_FLATTEN).unwrap_or(SelectionControl::NONE)
}

fn hint<T>(flags: InstFlags, straighten: T, keep: T) -> Option<T> {
    if flags.contains(InstFlags::KEEP_BRANCHES) {
        return Some(keep);
    }
    flags.contains(InstFlags::STRAIGHTEN).then_some(straighten)
}

impl FunctionWriter<'_, '_> {
    /// Writes a block with its exit. `own` is where it yields or falls through to.
    pub(super) fn block(&mut self, block: Block, own: &mut Target) {
        let end = self.contents(block);
        self.exit(end, own);
    }

    /// Writes a block up to its exit.
    fn contents(&mut self, block: Block) -> End {
        let function = self.function;
        for &inst in &function[block].insts {
            self.locate(inst);
            let after = match function[inst].op {
                Op::Exit(terminator) => Some(End::Exit(terminator, inst)),
                Op::If { then, otherwise } => self.if_else(inst, [then, otherwise]),
                Op::Loop { body, continuing } => self.repeat(inst, body, continuing),
                Op::Switch(cases) => self.switch(inst, &function[cases]),
                _ => {
                    self.instruction(inst);
                    None
                }
            };
            if let Some(end) = after {
                return end;
            }
        }
        self.writer.unexpected("a block without a terminator");
        End::Unreachable
    }

    #[inline(never)]
    fn exit(&mut self, end: End, own: &mut Target) {
        let End::Exit(terminator, inst) = end else { return self.writer.leave(Spv::Unreachable, &[]) };
        let args = self.ids(self.function.args(inst));
        let target = match terminator {
            Terminator::Yield | Terminator::Fallthrough => own,
            Terminator::BreakLoop => &mut self.exits.break_loop,
            Terminator::Continue => &mut self.exits.continue_loop,
            Terminator::BreakSwitch => &mut self.exits.break_switch,
            Terminator::Return => return self.return_from_function(&args),
            Terminator::Discard => {
                let plain = if self.writer.since(SpirvVersion::V1_6) { Spv::TerminateInvocation } else { Spv::Kill };
                let (op, operands) = self.exits.ending.take().unwrap_or((plain, Ids::new()));
                return self.writer.leave(op, &operands);
            }
            Terminator::Unreachable => return self.writer.leave(Spv::Unreachable, &[]),
            Terminator::Repeat => return self.writer.unexpected("a `repeat` outside a continuing block"),
        };
        if target.label == 0 {
            target.label = self.writer.new_id();
        }
        target.add_edge(&args, self.writer.branch(target.label));
    }

    fn return_from_function(&mut self, results: &[Id]) {
        match results {
            [] => self.writer.leave(Spv::Return, &[]),
            [_] => self.writer.leave(Spv::ReturnValue, results),
            _ => {
                let ty = self.writer.results_type(&self.function.result_types);
                let all = self.writer.op(Spv::CompositeConstruct, ty, results);
                self.writer.leave(Spv::ReturnValue, &[all]);
            }
        }
    }

    /// Defines `values` as the arguments that the branches to `target` bring, at the start of its block.
    #[inline(never)]
    fn receive(&mut self, target: &Target, values: &[Value]) {
        let edges = target.edges.chunks(values.len() + 1);
        for (index, &value) in values.iter().enumerate() {
            let mut id = target.edges[index];
            if edges.clone().any(|edge| edge[index] != id) {
                let incoming: Ids = edges.clone().flat_map(|edge| [edge[index], edge[values.len()]]).collect();
                id = self.writer.typed_op(Spv::Phi, self.type_of(value), &incoming);
            }
            self.bind(value, id);
        }
    }

    fn merge(&mut self, merge: &Target, region: Inst) -> After {
        self.writer.start_merge(merge.label);
        if merge.edges.is_empty() {
            return Some(End::Unreachable);
        }
        self.receive(merge, self.function.results(region));
        None
    }

    fn ending(&self, block: Block) -> Option<Terminator> {
        self.function.terminator(block).map(|(_, terminator)| terminator)
    }

    /// Whether the block does nothing but take an exit that a conditional branch may take without a merge block.
    fn only_jumps(&self, block: Block) -> bool {
        use Terminator::{BreakLoop, BreakSwitch, Continue};
        self.function[block].insts.len() == 1 && matches!(self.ending(block), Some(BreakLoop | Continue | BreakSwitch))
    }

    fn if_else(&mut self, inst: Inst, blocks: [Block; 2]) -> After {
        let condition = self.id(self.function.args(inst)[0]);
        let control = selection_control(self.function[inst].flags);
        let jumping = blocks.iter().position(|&block| self.only_jumps(block));
        let leaving =
            jumping.or_else(|| blocks.iter().position(|&block| self.ending(block) != Some(Terminator::Yield)));
        let Some(leaving) = leaving.filter(|_| control.is_empty()) else {
            let mut merge = Target::at(self.writer.begin_selection(control).1);
            for (arm, block) in self.writer.branch_if(condition).into_iter().zip(blocks) {
                self.writer.enter(arm);
                self.block(block, &mut merge);
            }
            return self.merge(&merge, inst);
        };

        // One arm never comes back, so the other is simply what follows.
        let merge = jumping.is_none().then(|| self.writer.begin_selection(control).1);
        let arms = self.writer.branch_if(condition);
        self.writer.enter(arms[leaving]);
        self.block(blocks[leaving], &mut Target::default());
        match merge {
            Some(merge) => {
                self.writer.direct(arms[1 - leaving], merge);
                self.writer.start_merge(merge);
            }
            None => self.writer.enter(arms[1 - leaving]),
        }
        match self.contents(blocks[1 - leaving]) {
            End::Exit(Terminator::Yield, exit) => {
                self.pass(self.function.args(exit), self.function.results(inst));
                None
            }
            end => Some(end),
        }
    }

    /// Defines `values` as `args`, where there is only one way to get there.
    fn pass(&mut self, args: &[Value], values: &[Value]) {
        for (&arg, &value) in args.iter().zip(values) {
            let id = self.id(arg);
            self.bind(value, id);
        }
    }

    #[inline(never)]
    fn repeat(&mut self, inst: Inst, body: Block, continuing: Block) -> After {
        let function = self.function;
        let (initial, params) = (self.ids(function.args(inst)), function.params(body));
        let carried: SmallVec<[_; 4]> =
            params.iter().zip(&initial).map(|(&param, &id)| (self.writer.ty(self.type_of(param)), id)).collect();
        let control = hint(function[inst].flags, LoopControl::UNROLL, LoopControl::DONT_UNROLL);
        let merge = self.writer.new_id();
        let open = self.writer.begin_loop(&carried, merge, control.unwrap_or(LoopControl::NONE));
        params.iter().zip(open.first_phi..).for_each(|(&param, phi)| self.bind(param, phi));

        let outer_break = replace(&mut self.exits.break_loop, Target::at(merge));
        let outer_continue = std::mem::take(&mut self.exits.continue_loop);
        let end = self.contents(body);
        let (continue_target, reached) = self.start_continuing(end, continuing);
        // A loop has its back edge even if nothing reaches it.
        let next = match reached.then(|| self.contents(continuing)) {
            Some(End::Exit(Terminator::Repeat, exit)) => self.ids(function.args(exit)),
            _ => initial,
        };
        self.writer.repeat(&open, continue_target, &next);
        self.exits.continue_loop = outer_continue;
        let merge = replace(&mut self.exits.break_loop, outer_break);
        self.merge(&merge, inst)
    }

    /// Ends a loop's body. Gives the continue target, and whether anything reaches it.
    fn start_continuing(&mut self, end: End, continuing: Block) -> (Id, bool) {
        let params = self.function.params(continuing);
        if let (End::Exit(Terminator::Continue, exit), Some(label)) = (end, self.writer.label_without_role())
            && self.exits.continue_loop.edges.is_empty()
        {
            self.pass(self.function.args(exit), params);
            return (label, true);
        }
        self.exit(end, &mut Target::default());
        let target = std::mem::take(&mut self.exits.continue_loop);
        let reached = !target.edges.is_empty();
        let label = if reached { target.label } else { self.writer.new_id() };
        self.writer.start(label);
        if reached {
            self.receive(&target, params);
        }
        (label, reached)
    }

    #[inline(never)]
    fn switch(&mut self, inst: Inst, cases: &[Case]) -> After {
        let (merge, mut targets) = self.dispatch(inst, cases);
        let outer = replace(&mut self.exits.break_switch, merge);
        targets.push(Target::default());
        for (index, case) in cases.iter().enumerate() {
            let target = std::mem::take(&mut targets[index]);
            if !target.edges.is_empty() {
                self.writer.start(target.label);
                self.receive(&target, self.function.params(case.block));
                self.block(case.block, &mut targets[index + 1]);
            }
        }
        let merge = replace(&mut self.exits.break_switch, outer);
        self.merge(&merge, inst)
    }

    /// Writes `OpSwitch`, and gives the merge block and that of each case. A default that only breaks gets no block.
    ///
    /// The targets are in the order of the cases, as SPIR-V requires for those that fall through.
    #[inline(never)]
    fn dispatch(&mut self, inst: Inst, cases: &[Case]) -> (Target, Vec<Target>) {
        let (function, args) = (self.function, self.function.args(inst));
        let (selector, carried) = (self.id(args[0]), self.ids(&args[1..]));
        let (from, merge) = self.writer.begin_selection(selection_control(function[inst].flags));
        let (mut merge, mut targets) = (Target::at(merge), Vec::with_capacity(cases.len() + 1));
        let mut fallen_into = false;
        for case in cases {
            let mut target = Target::default();
            if !case.is_default && case.values.is_empty() {
                // Only the case before it leads here.
            } else if case.is_default && !fallen_into && self.break_directly(case.block, &args[1..], from, &mut merge) {
                target.label = merge.label;
            } else {
                target.label = self.writer.new_id();
                target.add_edge(&carried, from);
            }
            targets.push(target);
            fallen_into = self.ending(case.block) == Some(Terminator::Fallthrough);
        }

        let labelled = || cases.iter().zip(targets.iter().map(|target| target.label));
        let default = labelled().find(|(case, _)| case.is_default).map_or(merge.label, |(_, label)| label);
        let scalar = self.type_of(args[0]).component().unwrap_or(Scalar::I32);
        let (mut operands, mut count) = (vec![selector, default], 0);
        for (case, label) in labelled().filter(|&(_, label)| label != default) {
            count += case.values.len();
            operands
                .extend(case.values.iter().flat_map(|&value| literal(scalar, value as u64).into_iter().chain([label])));
        }
        self.writer.check(Limit::CASES, count);
        self.writer.effect(Spv::Switch, &operands);
        (merge, targets)
    }

    /// Lets the switch itself branch to `merge` in place of a case that only breaks.
    fn break_directly(&mut self, case: Block, carried: &[Value], from: Id, merge: &mut Target) -> bool {
        let function = self.function;
        let &[exit] = &function[case].insts[..] else { return false };
        if function[exit].op != Op::Exit(Terminator::BreakSwitch) {
            return false;
        }
        self.pass(carried, function.params(case));
        merge.add_edge(&self.ids(function.args(exit)), from);
        true
    }
}
