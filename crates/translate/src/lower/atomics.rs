//! Atomic operations and memory barriers.

use naga::{AtomicFunction, Barrier, BinaryOperator, Expression, Statement};
use seedance_ir::{AtomicOp, Inst, MemoryKinds, Op, Space, Type, Value};

use super::Expr;
use super::body::Body;
use crate::Language;
use crate::refusal::{Outcome, Refusal, refuse};

impl Body<'_, '_> {
    pub(super) fn atomic(&mut self, op: AtomicOp, args: &[Value], result: Option<Value>) -> Outcome<()> {
        let (operands, ordering) = args[1..].split_at(op.operands());
        if ordering.iter().skip(1).any(|&semantics| self.shared.module.integer_of(semantics) != Some(0)) {
            return refuse("an atomic operation that orders memory");
        }
        if let Some(texel) = self.ir.producer(args[0]).filter(|&inst| self.ir[inst].op == Op::TexelPointer) {
            return self.image_atomic(op, self.ir.args(texel), operands, result);
        }
        let (pointer, operands) = (self.place(args[0])?.pointer()?, self.all_values(operands)?);
        let Some(result) = result else {
            self.set(pointer, operands[0]);
            return Ok(());
        };
        let previous = match (function(op), &operands[..]) {
            (Some(fun), &[value]) => {
                let ty = self.shared.ty(self.type_of(result))?;
                // Metal has 64-bit atomics only without a result.
                let is_needed = self.used.contains(&result) || op == AtomicOp::Exchange;
                let previous = is_needed.then(|| self.result(Expression::AtomicResult { ty, comparison: false }));
                self.push(Statement::Atomic { pointer, fun, value, result: previous });
                previous
            }
            (_, &[expected, value]) => Some(self.compare_exchange(pointer, expected, value, self.type_of(result))?),
            _ => Some(self.get(pointer)),
        };
        previous.into_iter().for_each(|previous| self.bind(result, previous));
        Ok(())
    }

    /// naga's may fail for no reason, so it is repeated until it succeeds or has a reason.
    fn compare_exchange(&mut self, pointer: Expr, expected: Expr, value: Expr, ty: Type) -> Outcome<Expr> {
        let scalar = self.shared.scalar(ty.component().expect("a number"))?;
        let pair =
            self.shared.out.generate_predeclared_type(naga::PredeclaredType::AtomicCompareExchangeWeakResult(scalar));
        let previous = self.variable(Some("previous".into()), ty)?;
        let body = self.nested(|body| {
            let outcome = body.result(Expression::AtomicResult { ty: pair, comparison: true });
            let fun = AtomicFunction::Exchange { compare: Some(expected) };
            body.push(Statement::Atomic { pointer, fun, value, result: Some(outcome) });
            let (found, is_exchanged) = (body.part(outcome, 0), body.part(outcome, 1));
            body.set(previous, found);
            let differs = body.binary(BinaryOperator::NotEqual, found, expected);
            let is_settled = body.binary(BinaryOperator::LogicalOr, is_exchanged, differs);
            body.break_if(is_settled);
            Ok(())
        })?;
        self.push(Statement::Loop { body, continuing: naga::Block::new(), break_if: None });
        Ok(self.get(previous))
    }

    fn image_atomic(
        &mut self,
        op: AtomicOp,
        texel: &[Value],
        operands: &[Value],
        result: Option<Value>,
    ) -> Outcome<()> {
        let is_blind = op != AtomicOp::Exchange && result.is_some_and(|result| !self.used.contains(&result));
        let Some(fun) = function(op).filter(|_| is_blind) else {
            return refuse("an atomic operation that exchanges or gives back a texel");
        };
        let types = &self.shared.module.types;
        let ty = types.as_pointer(self.type_of(texel[0])).and_then(|(_, ty)| types.as_image(ty)).expect("an image");
        let (image, value) = (self.place(texel[0])?.pointer()?, self.value(operands[0])?);
        let (coordinate, array_index) = self.coordinate(ty, texel[1])?;
        self.push(Statement::ImageAtomic { image, coordinate, array_index, fun, value });
        Ok(())
    }

    /// In WGSL and MSL every barrier waits for the workgroup. That does no harm where a `barrier()` is among the
    /// instructions `before` or `after`, with no way to leave in between.
    pub(super) fn memory_barrier(&mut self, kinds: MemoryKinds, (before, after): (&[Inst], &[Inst])) -> Outcome<()> {
        let op = |&inst: &Inst| self.ir[inst].op;
        let is_decisive = |op: &Op| op.is_region() || *op == Op::ControlBarrier;
        let nearest = [before.iter().rev().map(op).find(is_decisive), after.iter().map(op).find(is_decisive)];
        if self.shared.language != Language::Hlsl && !nearest.contains(&Some(Op::ControlBarrier)) {
            return Err(Refusal::new("a memory barrier on its own").help("put it next to a `barrier()`"));
        }
        let has_images = self
            .shared
            .module
            .globals
            .iter()
            .any(|(id, global)| global.space == Space::Handle && self.shared.survey.globals[id].is_written);
        let mut barrier = Barrier::empty();
        barrier.set(Barrier::STORAGE, kinds.contains(MemoryKinds::BUFFER));
        barrier.set(Barrier::WORK_GROUP, kinds.contains(MemoryKinds::SHARED));
        barrier.set(Barrier::TEXTURE, kinds.contains(MemoryKinds::IMAGE) && has_images);
        self.push(Statement::MemoryBarrier(barrier));
        Ok(())
    }
}

/// For the operations that take one value and give one back.
fn function(op: AtomicOp) -> Option<AtomicFunction> {
    Some(match op {
        AtomicOp::Add => AtomicFunction::Add,
        AtomicOp::Min => AtomicFunction::Min,
        AtomicOp::Max => AtomicFunction::Max,
        AtomicOp::And => AtomicFunction::And,
        AtomicOp::Or => AtomicFunction::InclusiveOr,
        AtomicOp::Xor => AtomicFunction::ExclusiveOr,
        AtomicOp::Exchange => AtomicFunction::Exchange { compare: None },
        AtomicOp::CompareExchange | AtomicOp::Load | AtomicOp::Store => return None,
    })
}
