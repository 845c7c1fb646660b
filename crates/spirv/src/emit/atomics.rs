//! Atomic operations.

use seedance_ir::{AtomicOp, Scalar, Value};
use spirv::Capability::{self, *};
use spirv::Op;

use super::function::FunctionWriter;
use super::types::Ids;

impl FunctionWriter<'_, '_> {
    pub(super) fn atomic(&mut self, op: AtomicOp, args: &[Value], result: Option<Value>) {
        let (operands, ordering) = args[1..].split_at(op.operands());
        let ty = self.type_of(result.unwrap_or_else(|| operands[0])).as_numeric().expect("a scalar or a vector");
        let (opcode, capability) = instruction(op, ty.scalar);
        let capability = if ty.is_vector() { Some(AtomicFloat16VectorNV) } else { capability };
        capability.into_iter().for_each(|capability| self.writer.require(capability));
        if opcode == Op::AtomicFAddEXT && ty.is_scalar() {
            self.writer.require_extension("SPV_EXT_shader_atomic_float_add");
        }
        let mut words = Ids::from_slice(&[self.id(args[0])]);
        if ordering.is_empty() {
            let (scope, relaxed) = (self.writer.uint(self.writer.widest_scope() as u32), self.writer.uint(0));
            words.extend_from_slice(&[scope, relaxed, relaxed][..op.ordering()]);
        }
        // SPIR-V has the expected value last.
        words.extend(ordering.iter().chain(operands.iter().rev()).map(|&arg| self.id(arg)));
        match result {
            Some(result) => self.compute(opcode, &words, result),
            None => self.writer.effect(opcode, &words),
        }
    }
}

fn instruction(op: AtomicOp, scalar: Scalar) -> (Op, Option<Capability>) {
    let [add, min_max] = match scalar {
        Scalar::F16 => [AtomicFloat16AddEXT, AtomicFloat16MinMaxEXT],
        Scalar::F64 => [AtomicFloat64AddEXT, AtomicFloat64MinMaxEXT],
        _ => [AtomicFloat32AddEXT, AtomicFloat32MinMaxEXT],
    };
    let opcode = match op {
        AtomicOp::Add if scalar.is_float() => return (Op::AtomicFAddEXT, Some(add)),
        AtomicOp::Min if scalar.is_float() => return (Op::AtomicFMinEXT, Some(min_max)),
        AtomicOp::Max if scalar.is_float() => return (Op::AtomicFMaxEXT, Some(min_max)),
        AtomicOp::Add => Op::AtomicIAdd,
        AtomicOp::Min if scalar.is_signed() => Op::AtomicSMin,
        AtomicOp::Min => Op::AtomicUMin,
        AtomicOp::Max if scalar.is_signed() => Op::AtomicSMax,
        AtomicOp::Max => Op::AtomicUMax,
        AtomicOp::And => Op::AtomicAnd,
        AtomicOp::Or => Op::AtomicOr,
        AtomicOp::Xor => Op::AtomicXor,
        AtomicOp::Exchange => Op::AtomicExchange,
        AtomicOp::CompareExchange => Op::AtomicCompareExchange,
        AtomicOp::Load => Op::AtomicLoad,
        AtomicOp::Store => Op::AtomicStore,
    };
    (opcode, matches!(scalar, Scalar::I64 | Scalar::U64).then_some(Int64Atomics))
}
