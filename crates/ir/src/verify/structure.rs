//! The rules for blocks, visibility, regions and terminators, checked in one walk over a function.

use rustc_hash::FxHashSet;
use seedance_source::SideTable;

use super::typing::{TypeList, Typing, is_data};
use super::{Checked, VerifyError, error_in, require};
use crate::eval::lane;
use crate::{
    Block, Case, Function, FunctionId, GlobalId, Inst, Local, MAX_CONTROL_DEPTH, Module, Op, Space, Terminator, Type,
    Value, ValueKind,
};

/// Checks one function, marks the globals that it uses, and returns its calls.
pub(super) fn check(
    module: &Module,
    id: FunctionId,
    used_globals: &mut SideTable<GlobalId, bool>,
) -> Result<Vec<(Inst, FunctionId)>, VerifyError> {
    let function = &module.functions[id];
    let mut walk = Walk {
        typing: Typing { module, function },
        function,
        used_globals,
        visible: SideTable::with_len(function.local_capacity()),
        seen_insts: SideTable::with_len(function.inst_capacity()),
        seen_blocks: SideTable::default(),
        calls: Vec::new(),
        current: None,
    };
    match walk
        .signature()
        .and_then(|()| walk.block(function.body(), Targets { can_return: true, ..Targets::default() }))
    {
        Ok(()) => Ok(walk.calls),
        Err(rule) => Err(error_in(module, id, walk.current, rule)),
    }
}

/// For each terminator that may end a block, the values that would receive its arguments.
#[derive(Clone, Copy, Default)]
struct Targets<'a> {
    /// `yield`, `repeat` or `fallthrough`, which the blocks nested in this one do not inherit.
    own: Option<(Terminator, &'a [Value])>,
    break_loop: Option<&'a [Value]>,
    continue_loop: Option<&'a [Value]>,
    break_switch: Option<&'a [Value]>,
    can_return: bool,
    depth: usize,
}

struct Walk<'a> {
    typing: Typing<'a>,
    function: &'a Function,
    used_globals: &'a mut SideTable<GlobalId, bool>,
    visible: SideTable<Local, bool>,
    seen_insts: SideTable<Inst, bool>,
    seen_blocks: SideTable<Block, bool>,
    calls: Vec<(Inst, FunctionId)>,
    /// Where an error is reported.
    current: Option<Inst>,
}

impl<'a> Walk<'a> {
    fn signature(&self) -> Checked {
        require(self.function.has_body(), "the function has no body")?;
        let types = &self.typing.module.types;
        let is_passable =
            |&ty| is_data(types, ty) || matches!(types.as_pointer(ty), Some((Space::Handle | Space::RayState, _)));
        let params = self.typing.types_of(self.function.params(self.function.body()));
        require(params.iter().all(is_passable), "a parameter is neither data nor a pointer to something opaque")?;
        self.flow_through(&self.function.result_types)
    }

    fn flow_through(&self, types: &[Type]) -> Checked {
        let all_data = types.iter().all(|&ty| is_data(&self.typing.module.types, ty));
        require(all_data, "an opaque value or a pointer flows through a region or out of a function")
    }

    fn set_visible(&mut self, values: &[Value], visible: bool) {
        values.iter().filter_map(|value| value.as_local()).for_each(|local| self.visible[local] = visible);
    }

    fn block(&mut self, block: Block, targets: Targets<'a>) -> Checked {
        let function = self.function;
        require(!std::mem::replace(&mut self.seen_blocks[block], true), "a block is listed twice")?;
        require(targets.depth <= MAX_CONTROL_DEPTH, "regions nest too deep")?;
        let (exit, _) = function.terminator(block).ok_or("a block does not end in a terminator")?;
        self.set_visible(function.params(block), true);
        let mut is_ending = false;
        for &inst in &function[block].insts {
            self.instruction(inst, inst == exit, &targets)?;
            let op = function[inst].op;
            require(!is_ending || op == Op::Exit(Terminator::Discard), "only `discard` follows the invocation's end")?;
            is_ending = matches!(op, Op::Intrinsic(intrinsic) if intrinsic.row().ends_invocation);
            if function[inst].op.is_region() {
                for (nested, targets) in self.nested_blocks(inst, &targets) {
                    self.current = Some(inst);
                    self.block(nested, targets)?;
                }
            }
            self.set_visible(function.results(inst), true);
        }
        self.set_visible(function.params(block), false);
        function[block].insts.iter().for_each(|&inst| self.set_visible(function.results(inst), false));
        Ok(())
    }

    fn nested_blocks(&self, region: Inst, outer: &Targets<'a>) -> Vec<(Block, Targets<'a>)> {
        let (function, results) = (self.function, self.function.results(region));
        let inner = Targets { own: None, depth: outer.depth + 1, ..*outer };
        match function[region].op {
            Op::If { then, otherwise } => {
                let targets = Targets { own: Some((Terminator::Yield, results)), ..inner };
                vec![(then, targets), (otherwise, targets)]
            }
            Op::Loop { body, continuing } => {
                let (break_loop, continue_loop) = (Some(results), Some(function.params(continuing)));
                let own = Some((Terminator::Repeat, function.params(body)));
                vec![
                    (body, Targets { break_loop, continue_loop, break_switch: None, ..inner }),
                    (continuing, Targets { own, depth: inner.depth, ..Targets::default() }),
                ]
            }
            _ => {
                let cases = function.blocks_of(region);
                let own = |next| cases.get(next).map(|&next| (Terminator::Fallthrough, function.params(next)));
                let targets = |i: usize| Targets { own: own(i + 1), break_switch: Some(results), ..inner };
                cases.iter().enumerate().map(|(i, &case)| (case, targets(i))).collect()
            }
        }
    }

    fn instruction(&mut self, inst: Inst, is_last: bool, targets: &Targets<'_>) -> Checked {
        self.current = Some(inst);
        require(!std::mem::replace(&mut self.seen_insts[inst], true), "the instruction is listed twice")?;
        let (op, args) = (self.function[inst].op, self.function.args(inst));
        for arg in args {
            match arg.kind() {
                ValueKind::Local(local) => require(self.visible[local], "an argument is not visible here")?,
                ValueKind::Global(global) => self.used_globals[global] = true,
                ValueKind::Constant(_) => {}
            }
        }
        let results = self.typing.types_of(self.function.results(inst));
        match op {
            Op::Exit(terminator) => {
                require(is_last && results.is_empty(), "a terminator ends its block and has no results")?;
                let expected = self.target(terminator, targets).ok_or("the terminator has no target here")?;
                require(self.typing.types_of(args) == expected, "the arguments do not match the terminator's target")
            }
            _ if op.is_region() => self.flow_through(&results).and_then(|()| self.region(op, args)),
            Op::Call(callee) => {
                self.calls.push((inst, callee));
                self.typing.check(op, args, &results)
            }
            _ => self.typing.check(op, args, &results),
        }
    }

    fn target(&self, terminator: Terminator, targets: &Targets<'_>) -> Option<TypeList> {
        let receivers = match terminator {
            Terminator::Return => return targets.can_return.then(|| self.function.result_types[..].into()),
            Terminator::Discard => targets.can_return.then_some(&[][..]),
            Terminator::Unreachable => Some(&[][..]),
            Terminator::BreakLoop => targets.break_loop,
            Terminator::Continue => targets.continue_loop,
            Terminator::BreakSwitch => targets.break_switch,
            Terminator::Yield | Terminator::Repeat | Terminator::Fallthrough => {
                targets.own.filter(|own| own.0 == terminator).map(|own| own.1)
            }
        };
        receivers.map(|receivers| self.typing.types_of(receivers))
    }

    fn params(&self, block: Block) -> TypeList {
        self.typing.types_of(self.function.params(block))
    }

    fn region(&self, op: Op, args: &[Value]) -> Checked {
        let args = self.typing.types_of(args);
        self.flow_through(&args)?;
        match op {
            Op::If { then, otherwise } => {
                require(args[..] == [Type::BOOL], "the condition is not one bool")?;
                require(self.params(then).is_empty() && self.params(otherwise).is_empty(), "an arm has parameters")
            }
            Op::Loop { body, continuing } => {
                require(args == self.params(body), "the initial values do not match the body's parameters")?;
                self.flow_through(&self.params(continuing))?;
                let repeats = matches!(self.function.terminator(continuing), Some((_, Terminator::Repeat)));
                require(repeats, "the continuing block does not end in `repeat`")
            }
            Op::Switch(cases) => self.switch(&self.function[cases], &args),
            _ => unreachable!("{op:?} owns no blocks"),
        }
    }

    fn switch(&self, cases: &[Case], args: &[Type]) -> Checked {
        let selector =
            args.first().and_then(|ty| ty.as_numeric()).filter(|ty| ty.is_scalar() && ty.scalar.is_integer());
        let selector = selector.ok_or("the selector is not an integer")?.scalar;
        require(cases.iter().filter(|case| case.is_default).count() == 1, "a switch has exactly one default")?;
        let mut seen = FxHashSet::default();
        for case in cases {
            require(case.is_default || !case.values.is_empty(), "a case has no label")?;
            require(self.params(case.block)[..] == args[1..], "a case's parameters do not match the carried values")?;
            for &value in &case.values {
                require(lane::wrap(value as u64, selector) == value as u64, "a label is out of the selector's range")?;
                require(seen.insert(value), "a label is repeated")?;
            }
        }
        Ok(())
    }
}
