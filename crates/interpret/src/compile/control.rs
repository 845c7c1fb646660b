//! Compiles functions, regions and terminators to jumps.

use seedance_ir::{Block, Case, FunctionId, Inst, Op, Terminator, Value};

use super::Compiler;
use crate::error::{Error, Result};
use crate::program::Callee;
use crate::step::{Label, Register, Step};

/// Where a terminator puts its arguments, and where it goes.
#[derive(Clone, Copy)]
struct Target {
    values: Register,
    label: Label,
}

#[derive(Clone, Copy, Default)]
struct Targets {
    /// Of `yield`, `repeat` or `fallthrough`.
    own: Option<Target>,
    break_loop: Option<Target>,
    continue_loop: Option<Target>,
    break_switch: Option<Target>,
    /// The function's results.
    results: Register,
    /// The iterations of the innermost loop.
    count: Register,
}

/// The blocks of a region, in the order of the code.
type Plan = Vec<(Label, Block, Targets)>;

impl Compiler<'_> {
    pub(super) fn function(&mut self, id: FunctionId) -> Result<()> {
        let function = &self.module.functions[id];
        self.function = function;
        let param_values = function.params(function.body());
        let params = self.define(param_values)?;
        let result_lanes = function.result_types.iter().map(|&ty| self.shapes.lanes(ty)).fold(0, u32::saturating_add);
        let (results, start) = (self.allocate(result_lanes)?, self.label());
        let mut types =
            param_values.iter().map(|&param| self.type_of(param)).chain(function.result_types.iter().copied());
        let mut scalars = Vec::new();
        let scalars = types.try_for_each(|ty| self.shapes.scalars(ty, &mut scalars)).map(|()| scalars);
        let name = function.name.map(|name| self.module.names[name].to_owned());
        self.program.functions.insert(id, Callee { name, start, params, results, scalars });
        self.block(start, function.body(), &Targets { results, ..Targets::default() })
    }

    fn block(&mut self, label: Label, block: Block, targets: &Targets) -> Result<()> {
        self.place(label);
        for &inst in &self.function[block].insts {
            if self.function[inst].op.is_region() { self.region(inst, targets)? } else { self.straight(inst, targets)? }
        }
        Ok(())
    }

    fn region(&mut self, inst: Inst, outer: &Targets) -> Result<()> {
        let (start, end) = (self.program.steps.len(), self.label());
        let plan = self.plan(inst, end, outer)?;
        for (label, block, targets) in &plan {
            self.block(*label, *block, targets)?;
        }
        self.place(end);
        if let Op::Loop { .. } = self.function[inst].op {
            self.program.loops.push((start..self.program.steps.len(), plan[0].2.count));
        }
        Ok(())
    }

    /// Compiles the way into a region.
    fn plan(&mut self, inst: Inst, end: Label, outer: &Targets) -> Result<Plan> {
        let (function, args) = (self.function, self.function.args(inst));
        let end = Some(Target { values: self.define(function.results(inst))?, label: end });
        match function[inst].op {
            Op::If { then, otherwise } => {
                let (condition, labels) = (self.register(args[0])?, [self.label(), self.label()]);
                self.push(Step::JumpUnless(condition, labels[1]));
                let targets = Targets { own: end, ..*outer };
                Ok(vec![(labels[0], then, targets), (labels[1], otherwise, targets)])
            }
            Op::Loop { body, continuing } => {
                let (top, bottom, count) = (self.entrance(body)?, self.entrance(continuing)?, self.allocate(1)?);
                self.push(Step::Clear(count));
                self.copy(args, top.values)?;
                let targets = Targets { own: Some(top), break_loop: end, continue_loop: Some(bottom), count, ..*outer };
                Ok(vec![(top.label, body, targets), (bottom.label, continuing, targets)])
            }
            Op::Switch(cases) => self.switch(&function[cases], args, Targets { break_switch: end, ..*outer }),
            op => unreachable!("{op:?} owns no blocks"),
        }
    }

    fn entrance(&mut self, block: Block) -> Result<Target> {
        Ok(Target { values: self.define(self.function.params(block))?, label: self.label() })
    }

    fn switch(&mut self, cases: &[Case], args: &[Value], targets: Targets) -> Result<Plan> {
        let entrances = cases.iter().map(|case| self.entrance(case.block)).collect::<Result<Vec<_>>>()?;
        // Each way in first hands the carried values to its case.
        let ways: Vec<_> = cases.iter().map(|case| (case, self.label())).collect();
        let mut table: Vec<_> =
            ways.iter().flat_map(|&(case, way)| case.values.iter().map(move |&value| (value, way))).collect();
        table.sort_unstable();
        let default = ways.iter().find(|(case, _)| case.is_default).expect("a switch has a default").1;
        let selector = self.register(args[0])?;
        self.push(Step::Switch { selector, cases: table, default });
        for (&(_, way), entrance) in ways.iter().zip(&entrances) {
            self.place(way);
            self.copy(&args[1..], entrance.values)?;
            self.push(Step::Jump(entrance.label));
        }
        let targets = |i: usize| Targets { own: entrances.get(i + 1).copied(), ..targets };
        Ok(cases.iter().enumerate().map(|(i, case)| (entrances[i].label, case.block, targets(i))).collect())
    }

    /// An instruction that owns no blocks.
    fn straight(&mut self, inst: Inst, targets: &Targets) -> Result<()> {
        let (args, results) = (self.function.args(inst), self.function.results(inst));
        let compiled = match self.function[inst].op {
            Op::Exit(terminator) => self.exit(terminator, args, targets),
            Op::Call(callee) => self.call(callee, args, results),
            op => self.operation(op, args, results),
        };
        if let Err(error @ (Error::Unsupported(_) | Error::NotDifferentiated)) = compiled {
            self.push(Step::Fail(Box::new(error)));
            return self.define(results).map(drop);
        }
        compiled
    }

    fn call(&mut self, callee: FunctionId, args: &[Value], values: &[Value]) -> Result<()> {
        let Callee { start, params, results, .. } = self.program.functions[&callee];
        self.copy(args, params)?;
        self.push(Step::Call(start));
        let to = self.define(values)?;
        self.push(Step::Copy { from: results, to });
        Ok(())
    }

    fn exit(&mut self, terminator: Terminator, args: &[Value], targets: &Targets) -> Result<()> {
        let go = |target: Option<Target>| target.map(|target| (target.values, Step::Jump(target.label)));
        let way_out = match terminator {
            Terminator::Yield | Terminator::Fallthrough => go(targets.own),
            Terminator::BreakLoop => go(targets.break_loop),
            Terminator::Continue => go(targets.continue_loop),
            Terminator::BreakSwitch => go(targets.break_switch),
            Terminator::Repeat => {
                targets.own.map(|top| (top.values, Step::Repeat { count: targets.count, start: top.label }))
            }
            Terminator::Return => Some((targets.results, Step::Return)),
            Terminator::Discard => Some((Register::default(), Step::Discard)),
            Terminator::Unreachable => Some((Register::default(), Step::Fail(Box::new(Error::Unreachable)))),
        };
        let (values, step) = way_out.expect("the verifier has found the target");
        self.copy(args, values)?;
        self.push(step);
        Ok(())
    }
}
