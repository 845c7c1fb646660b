//! The operators that evaluate only some of their operands: `?:`, `&&` and `||`.
//!
//! Each operand that may be skipped is lowered into a block of its own. If nobody could tell that it ran, and it is
//! short, it is spliced back and the operator needs no branch.

use seedance_grammar::ast::{BinaryOp, ExprId};
use seedance_ir::{Block, Effects, Inst, Math, Op, Space, Terminator, Type, Value};
use seedance_source::Span;

use super::operators::Side;
use super::{Operand, Precision, Rvalue};
use crate::checker::{Checked, Checker};
use crate::codes;

const MAX_SPECULATED_INSTS: usize = 6;

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn conditional(&mut self, condition: ExprId, arms: [ExprId; 2], span: Span) -> Checked<Operand> {
        let condition = self.condition(condition);
        let [(then, first), (otherwise, second)] = arms.map(|arm| {
            self.in_new_block(span, |checker| match checker.operand(arm)? {
                Operand::Void => Ok(None),
                operand => checker.read(operand, checker.span_of(arm)).map(Some),
            })
        });
        let (condition, first, second) = (condition?, first?, second?);
        let blocks = [then, otherwise];
        let (first, second) = match (first, second) {
            (Some(first), Some(second)) if self.converts(first.ty, second.ty) || self.converts(second.ty, first.ty) => {
                (first, second)
            }
            (None, None) => {
                self.branch(condition.value, blocks, [None, None], span);
                return Ok(Operand::Void);
            }
            _ => {
                let name = |arm: Option<Rvalue>| {
                    arm.map_or("`void`".to_owned(), |arm| format!("`{}`", self.type_name(arm.ty)))
                };
                let diagnostic =
                    codes::MISMATCHED_TYPES.at(self.span_of(arms[1]), "the arms of `?:` have different types");
                return self.fail(diagnostic.label(name(second)).also(self.span_of(arms[0]), name(first)));
            }
        };
        let ty = if self.converts(first.ty, second.ty) { second.ty } else { first.ty };
        let first = self.in_block(then, |checker| checker.coerce(first, ty, span))?;
        let second = self.in_block(otherwise, |checker| checker.coerce(second, ty, span))?;
        let precision = first.precision.max(second.precision);
        let value = if ty.as_numeric().is_some_and(|ty| !ty.is_matrix()) || self.are_empty(&blocks) {
            self.speculate(&blocks)
                .then(|| self.with_precision(span, precision).select(condition.value, first.value, second.value))
        } else {
            None
        };
        let value =
            value.or_else(|| self.branch(condition.value, blocks, [Some(first.value), Some(second.value)], span));
        Ok(value.map_or(Operand::Void, |value| self.typed(value, precision).into()))
    }

    pub(super) fn short_circuit(
        &mut self,
        op: BinaryOp,
        left: Checked<Side>,
        right: ExprId,
        span: Span,
    ) -> Checked<Rvalue> {
        let (evaluated, value) = self.in_new_block(span, |checker| checker.rvalue(right));
        let (left, right) = (left?, Side { value: value?, span: self.span_of(right) });
        if left.value.ty != Type::BOOL || right.value.ty != Type::BOOL {
            return self.fail(self.bad_operands(op, left, right, span));
        }
        let (left, right, is_and) = (left.value.value, right.value.value, op == BinaryOp::And);
        let value = if self.speculate(&[evaluated]) {
            self.at(span).math(if is_and { Math::And } else { Math::Or }, &[left, right])
        } else {
            let (skipped, decided) = (self.body.function.add_block(), Some(self.module.constants.bool(!is_and).into()));
            let result = match is_and {
                true => self.branch(left, [evaluated, skipped], [Some(right), decided], span),
                false => self.branch(left, [skipped, evaluated], [decided, Some(right)], span),
            };
            result.unwrap_or(left)
        };
        Ok(self.typed(value, Precision::Unspecified))
    }

    /// Makes an `if` of two unfinished blocks that yield `values`, and gives its result.
    fn branch(
        &mut self,
        condition: Value,
        blocks: [Block; 2],
        values: [Option<Value>; 2],
        span: Span,
    ) -> Option<Value> {
        let mut builder = self.at(span);
        for (block, value) in blocks.into_iter().zip(values) {
            builder.within(block, |builder| builder.exit(Terminator::Yield, value.as_slice()));
        }
        let ty = values[0].map(|value| builder.type_of(value));
        let inst = builder.push(Op::If { then: blocks[0], otherwise: blocks[1] }, &[condition], ty.as_slice());
        builder.function.results(inst).first().copied()
    }

    fn are_empty(&self, blocks: &[Block]) -> bool {
        blocks.iter().all(|&block| self.body.function[block].insts.is_empty())
    }

    /// Moves the instructions of `blocks` to the current block, if they are all harmless and few.
    fn speculate(&mut self, blocks: &[Block]) -> bool {
        let function = &self.body.function;
        let can_move = |&block: &Block| {
            let insts = &function[block].insts;
            insts.len() <= MAX_SPECULATED_INSTS && insts.iter().all(|&inst| self.is_harmless(inst))
        };
        let can_move = blocks.iter().all(can_move);
        if can_move {
            for &block in blocks {
                let insts = std::mem::take(&mut self.body.function[block].insts);
                self.body.function[self.body.block].insts.extend(insts);
            }
        }
        can_move
    }

    /// Whether `inst` is cheap, and safe to run where the source says that it does not.
    fn is_harmless(&self, inst: Inst) -> bool {
        let function = &self.body.function;
        let args = function.args(inst);
        let is_always_there = |pointer: Value| {
            let ty = self.module.type_of(function, function.root(pointer));
            let types = &self.module.types;
            types.as_pointer(ty).is_some_and(|(space, whole)| {
                let is_descriptor_array = space == Space::Uniform && types.as_array(whole).is_some();
                let has_uncertain_length = types.contents(whole).contains(seedance_ir::Contents::SPECIALIZED_ARRAY);
                !self.stage().shares(space) && space != Space::Handle && !is_descriptor_array && !has_uncertain_length
            })
        };
        match function[inst].op {
            Op::Access => args[1..].iter().all(|&index| self.module.integer_of(index).is_some()),
            Op::Load => is_always_there(args[0]),
            _ => function.effects(inst) == Effects::PURE,
        }
    }
}
