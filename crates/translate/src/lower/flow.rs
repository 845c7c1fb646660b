//! Blocks and control flow. naga has no block parameters, so what a terminator passes goes through variables.

use naga::{BinaryOperator, Expression, Literal, Statement, SwitchCase, SwitchValue, UnaryOperator};
use seedance_ir::{Block, Case, Inst, Op, Scalar, Terminator, Type, Value};

use super::Expr;
use super::body::Body;
use crate::refusal::{Outcome, refuse};

/// The variables that take the arguments of each terminator, from the block at hand.
#[derive(Clone, Default)]
pub(super) struct Targets {
    yielded: Vec<Expr>,
    loop_results: Vec<Expr>,
    continued: Vec<Expr>,
    repeated: Vec<Expr>,
    switch_results: Vec<Expr>,
    carried: Vec<Expr>,
    is_in_loop: bool,
    /// Inside a switch that `break_loop` leaves, the variable that tells the code after it to break again.
    leaves_loop: Option<Expr>,
}

impl Body<'_, '_> {
    pub(super) fn function_body(&mut self) -> Outcome<()> {
        let body = self.ir.body();
        self.instructions(body)?;
        if !matches!(self.ir.terminator(body), Some((_, Terminator::Return))) {
            self.return_anything();
        }
        Ok(())
    }

    fn instructions(&mut self, block: Block) -> Outcome<()> {
        let ir = self.ir;
        for (position, &inst) in ir[block].insts.iter().enumerate() {
            self.begin_instruction(ir[inst].span);
            let span = self.shared.span;
            match ir[inst].op {
                Op::If { then, otherwise } => self.branch(inst, [then, otherwise]),
                Op::Loop { body, continuing } => self.repeat(inst, body, continuing),
                Op::Switch(cases) => self.switch(inst, &ir[cases]),
                Op::Exit(terminator) => self.exit(terminator, ir.args(inst)),
                Op::MemoryBarrier(_, kinds) => self.memory_barrier(kinds, ir[block].insts.split_at(position)),
                _ => self.operation(inst),
            }
            .map_err(|refusal| refusal.or_at(span))?;
        }
        Ok(())
    }

    fn variables_for(&mut self, values: &[Value]) -> Outcome<Vec<Expr>> {
        values.iter().map(|&value| self.variable(None, self.type_of(value))).collect()
    }

    /// Every variable is loaded before any is stored again, so these need no order.
    fn pass(&mut self, values: &[Value], variables: &[Expr]) -> Outcome<()> {
        for (&value, &variable) in values.iter().zip(variables) {
            let value = self.value(value)?;
            self.set(variable, value);
        }
        Ok(())
    }

    fn receive(&mut self, values: &[Value], variables: &[Expr]) {
        for (&value, &variable) in values.iter().zip(variables) {
            if self.used.contains(&value) {
                let loaded = self.get(variable);
                self.bind(value, loaded);
            }
        }
    }

    fn block_with(&mut self, block: Block, params: &[Expr]) -> Outcome<naga::Block> {
        self.nested(|body| {
            body.receive(body.ir.params(block), params);
            body.instructions(block)
        })
    }

    fn branch(&mut self, inst: Inst, [then, otherwise]: [Block; 2]) -> Outcome<()> {
        let (condition, results) = (self.value(self.ir.args(inst)[0])?, self.variables_for(self.ir.results(inst))?);
        let outer = std::mem::replace(&mut self.targets.yielded, results);
        let (accept, reject) = (self.block_with(then, &[])?, self.block_with(otherwise, &[])?);
        if accept.is_empty() {
            let condition = self.add(Expression::Unary { op: UnaryOperator::LogicalNot, expr: condition });
            self.push(Statement::If { condition, accept: reject, reject: accept });
        } else {
            self.push(Statement::If { condition, accept, reject });
        }
        let results = std::mem::replace(&mut self.targets.yielded, outer);
        self.receive(self.ir.results(inst), &results);
        Ok(())
    }

    fn repeat(&mut self, inst: Inst, body: Block, continuing: Block) -> Outcome<()> {
        let ir = self.ir;
        let (repeated, continued) = (self.variables_for(ir.params(body))?, self.variables_for(ir.params(continuing))?);
        self.pass(ir.args(inst), &repeated)?;
        let loop_results = self.variables_for(ir.results(inst))?;
        let inner = Targets { loop_results, continued, repeated, is_in_loop: true, ..Targets::default() };
        let outer = std::mem::replace(&mut self.targets, inner.clone());
        let (mut body, continuing) =
            (self.block_with(body, &inner.repeated)?, self.block_with(continuing, &inner.continued)?);
        if let Some(Statement::Continue) = body.last() {
            body.cull(body.len() - 1..);
        }
        self.push(Statement::Loop { body, continuing, break_if: None });
        self.targets = outer;
        self.receive(ir.results(inst), &inner.loop_results);
        Ok(())
    }

    fn switch(&mut self, inst: Inst, cases: &[Case]) -> Outcome<()> {
        let (ir, outer) = (self.ir, self.targets.clone());
        let (&selector, carried) = ir.args(inst).split_first().expect("a selector");
        let scalar = self.numeric_of(selector)?.scalar.widened();
        if scalar.bytes() != 4 {
            return refuse("a `switch` on a 64-bit integer");
        }
        let selector = self.value_as(selector, scalar)?;
        let (params, results) = (self.variables_for(carried)?, self.variables_for(ir.results(inst))?);
        self.pass(carried, &params)?;
        let is_left = cases.iter().any(|case| self.breaks_loop(case.block));
        let leaves_loop = is_left.then(|| self.variable(None, Type::BOOL)).transpose()?;
        self.set_flag(leaves_loop, false);
        self.targets =
            Targets { carried: params.clone(), switch_results: results.clone(), leaves_loop, ..outer.clone() };

        let blocks = cases.iter().map(|case| self.block_with(case.block, &params)).collect::<Outcome<Vec<_>>>()?;
        if cases.iter().any(|case| matches!(ir.terminator(case.block), Some((_, Terminator::Fallthrough)))) {
            self.falling_through(selector, scalar, cases, blocks)?;
        } else {
            self.push(switch_statement(selector, scalar, cases, blocks));
        }

        self.targets = outer;
        if let Some(flag) = leaves_loop {
            let is_leaving = self.get(flag);
            self.when(is_leaving, |body| body.exit(Terminator::BreakLoop, &[]))?;
        }
        self.receive(ir.results(inst), &results);
        Ok(())
    }

    /// WGSL has no fallthrough. So one switch finds the first case to run, and each case runs if it is no earlier,
    /// inside a second switch that is there to be broken out of.
    fn falling_through(
        &mut self,
        selector: Expr,
        scalar: Scalar,
        cases: &[Case],
        blocks: Vec<naga::Block>,
    ) -> Outcome<()> {
        let variable = self.variable(Some("first_case".into()), Type::U32)?;
        let numbers: Vec<_> = (0..cases.len() as u32).map(|number| self.literal(Literal::U32(number))).collect();
        let stores =
            numbers.iter().map(|&value| naga::Block::from_vec(vec![Statement::Store { pointer: variable, value }]));
        self.push(switch_statement(selector, scalar, cases, stores.collect()));
        let first = self.get(variable);
        let body = self.nested(|body| {
            for (number, accept) in numbers.into_iter().zip(blocks) {
                let condition = body.binary(BinaryOperator::LessEqual, first, number);
                body.push(Statement::If { condition, accept, reject: naga::Block::new() });
            }
            Ok(())
        })?;
        let cases = vec![SwitchCase { value: SwitchValue::Default, body, fall_through: false }];
        self.push(Statement::Switch { selector: first, cases });
        Ok(())
    }

    fn breaks_loop(&self, block: Block) -> bool {
        self.ir[block].insts.iter().any(|&inst| match self.ir[inst].op {
            Op::Exit(terminator) => terminator == Terminator::BreakLoop,
            Op::Loop { .. } => false,
            _ => self.ir.blocks_of(inst).into_iter().any(|nested| self.breaks_loop(nested)),
        })
    }

    fn set_flag(&mut self, flag: Option<Expr>, truth: bool) {
        if let Some(flag) = flag {
            let truth = self.literal(Literal::Bool(truth));
            self.set(flag, truth);
        }
    }

    fn exit(&mut self, terminator: Terminator, args: &[Value]) -> Outcome<()> {
        let targets = &self.targets;
        let (variables, jump) = match terminator {
            Terminator::Yield => (&targets.yielded, None),
            Terminator::Repeat => (&targets.repeated, None),
            Terminator::Fallthrough => (&targets.carried, None),
            Terminator::Continue => (&targets.continued, Some(Statement::Continue)),
            Terminator::BreakSwitch => (&targets.switch_results, Some(Statement::Break)),
            Terminator::BreakLoop => (&targets.loop_results, Some(Statement::Break)),
            Terminator::Return => return self.give_back(args),
            Terminator::Discard => {
                self.discard();
                return Ok(());
            }
            Terminator::Unreachable => return Ok(()),
        };
        self.pass(args, &variables.clone())?;
        self.set_flag(self.targets.leaves_loop.filter(|_| terminator == Terminator::BreakLoop), true);
        jump.into_iter().for_each(|jump| self.push(jump));
        Ok(())
    }

    fn give_back(&mut self, results: &[Value]) -> Outcome<()> {
        let components = self.all_values(results)?;
        let value = match &self.out.result {
            Some(result) if components.len() > 1 => Some(self.add(Expression::Compose { ty: result.ty, components })),
            _ => components.first().copied(),
        };
        self.push(Statement::Return { value });
        Ok(())
    }

    /// A discarded invocation goes on as a helper in these languages, so it must not be left in a loop.
    fn discard(&mut self) {
        self.push(Statement::Kill);
        if self.targets.is_in_loop {
            self.return_anything();
        }
    }

    fn return_anything(&mut self) {
        let value = self.out.result.as_ref().map(|result| result.ty).map(|ty| self.add(Expression::ZeroValue(ty)));
        self.push(Statement::Return { value });
    }
}

fn switch_statement(selector: Expr, scalar: Scalar, cases: &[Case], blocks: Vec<naga::Block>) -> Statement {
    let label = |&value: &i64| match scalar.is_signed() {
        true => SwitchValue::I32(value as i32),
        false => SwitchValue::U32(value as u32),
    };
    let mut labelled = Vec::new();
    for (case, body) in cases.iter().zip(blocks) {
        let mut values: Vec<_> =
            case.values.iter().map(label).chain(case.is_default.then_some(SwitchValue::Default)).collect();
        let Some(last) = values.pop() else { continue };
        labelled.extend(values.into_iter().map(|value| SwitchCase {
            value,
            body: naga::Block::new(),
            fall_through: true,
        }));
        labelled.push(SwitchCase { value: last, body, fall_through: false });
    }
    Statement::Switch { selector, cases: labelled }
}
