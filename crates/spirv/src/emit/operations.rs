//! The pure operations, which are the same as instructions and as specialization constants.

use seedance_ir::{Contents, Lanes, Numeric, Op, Scalar, Type};
use spirv::{Op as Spv, SelectionControl};

use super::types::Ids;
use super::{Id, Operand, Writer};
use crate::SpirvVersion;

impl Operand {
    pub(super) fn numeric(self) -> Numeric {
        self.ty.as_numeric().expect("a scalar, vector or matrix")
    }
}

pub(super) fn ids_of(operands: &[Operand]) -> Ids {
    operands.iter().map(|operand| operand.id).collect()
}

impl Writer<'_> {
    pub(super) fn operation(&mut self, op: Op, args: &[Operand], ty: Type) -> Id {
        let numeric = || ty.as_numeric().expect("a scalar or vector");
        match (op, args) {
            (Op::Math(math), _) => self.math(math, args, ty),
            (Op::Convert, &[value]) => self.convert(value, numeric()),
            (Op::Bitcast, &[value]) => self.bitcast(value, numeric()),
            (Op::Select, &[condition, if_true, if_false]) => self.select(condition, [if_true, if_false]),
            (Op::Construct, _) => self.construct(ty, args),
            (Op::Shuffle(lanes), &[first, ..]) => self.shuffle(first, args[args.len() - 1], lanes, ty),
            (Op::Extract(index), &[whole]) => self.typed_op(Spv::CompositeExtract, ty, &[whole.id, index]),
            (Op::ExtractDynamic, _) => self.typed_op(Spv::VectorExtractDynamic, ty, &ids_of(args)),
            (Op::InsertDynamic, _) => self.typed_op(Spv::VectorInsertDynamic, ty, &ids_of(args)),
            _ => {
                self.unexpected(&format!("a constant made by `{op:?}`"));
                self.new_id()
            }
        }
    }

    fn shuffle(&mut self, first: Operand, second: Operand, lanes: Lanes, ty: Type) -> Id {
        let operands: Ids = [first.id, second.id].into_iter().chain(lanes.iter().map(|&lane| lane.into())).collect();
        self.typed_op(Spv::VectorShuffle, ty, &operands)
    }

    fn construct(&mut self, ty: Type, parts: &[Operand]) -> Id {
        match *parts {
            [only] if only.ty == ty => only.id,
            _ => self.typed_op(Spv::CompositeConstruct, ty, &ids_of(parts)),
        }
    }

    fn bitcast(&mut self, value: Operand, to: Numeric) -> Id {
        let from = value.numeric();
        if from == to {
            value.id
        } else if self.in_constant && from.scalar.is_integer() && to.scalar.is_integer() && from.rows == to.rows {
            // There is no constant bitcast, but integer addition ignores signedness.
            let zero = self.filled(to, 0);
            self.typed_op(Spv::IAdd, to.into(), &[value.id, zero])
        } else {
            self.typed_op(Spv::Bitcast, to.into(), &[value.id])
        }
    }

    pub(super) fn convert(&mut self, value: Operand, to: Numeric) -> Id {
        let from = value.numeric();
        let op = match (from.scalar, to.scalar) {
            _ if from == to => return value.id,
            (Scalar::Bool, _) => {
                let (one, zero) = (self.filled(to, 1), self.filled(to, 0));
                return self.typed_op(Spv::Select, to.into(), &[value.id, one, zero]);
            }
            (source, Scalar::Bool) => {
                let op = if source.is_float() { Spv::FUnordNotEqual } else { Spv::INotEqual };
                let zero = self.filled(from, 0);
                return self.typed_op(op, to.into(), &[value.id, zero]);
            }
            (source, target) if source.is_float() && target.is_float() => Spv::FConvert,
            (source, target) if source.is_float() && target.is_signed() => Spv::ConvertFToS,
            (source, _) if source.is_float() => Spv::ConvertFToU,
            (source, target) if target.is_float() && source.is_signed() => Spv::ConvertSToF,
            (_, target) if target.is_float() => Spv::ConvertUToF,
            (source, target) if source.bytes() == target.bytes() => return self.bitcast(value, to),
            (source, target) if source.is_signed() || source.bytes() > target.bytes() => Spv::SConvert,
            _ => return self.zero_extend(value, to),
        };
        self.typed_op(op, to.into(), &[value.id])
    }

    fn zero_extend(&mut self, value: Operand, to: Numeric) -> Id {
        let ty = to.with_scalar(to.scalar.as_integer(false)).into();
        let id = self.typed_op(Spv::UConvert, ty, &[value.id]);
        self.bitcast(Operand { id, ty }, to)
    }

    /// Before SPIR-V 1.4, `OpSelect` takes only scalars and vectors, with a condition for each lane.
    fn select(&mut self, condition: Operand, choices: [Operand; 2]) -> Id {
        let (ty, mut test) = (choices[0].ty, condition.id);
        match ty.as_numeric().filter(|numeric| !numeric.is_matrix()) {
            None if self.module.types.contents(ty).contains(Contents::ABSTRACT) => {
                return self.select_by_branch(test, choices);
            }
            _ if self.since(SpirvVersion::V1_4) || self.in_constant => {}
            Some(Numeric { rows, .. }) if rows == condition.numeric().rows => {}
            Some(Numeric { rows, .. }) => {
                test = self.construct(Type::vector(Scalar::Bool, rows), &[condition; 4][..rows.into()])
            }
            None => return self.select_by_branch(test, choices),
        }
        self.typed_op(Spv::Select, ty, &[test, choices[0].id, choices[1].id])
    }

    fn select_by_branch(&mut self, condition: Id, choices: [Operand; 2]) -> Id {
        let merge = self.begin_selection(SelectionControl::NONE).1;
        let [if_true, if_false] = self.branch_if(condition).map(|arm| {
            self.enter(arm);
            self.branch(merge)
        });
        self.start_merge(merge);
        self.typed_op(Spv::Phi, choices[0].ty, &[choices[0].id, if_true, choices[1].id, if_false])
    }
}
