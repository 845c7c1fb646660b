//! Declares constants, specialization constants and the operations on them.

use seedance_ir::{Constant, ConstantKind, Contents, InstFlags, Numeric, Scalar, Type};
use smallvec::SmallVec;
use spirv::{Decoration, Op};

use super::types::Ids;
use super::{Id, Operand, Writer};

/// The words of a number, given as [`ConstantKind::Scalar`] holds it.
pub(super) fn literal(scalar: Scalar, bits: u64) -> SmallVec<[u32; 2]> {
    let bits = match scalar {
        Scalar::F16 => half::f16::from_f64(f64::from_bits(bits)).to_bits().into(),
        Scalar::F32 => (f64::from_bits(bits) as f32).to_bits().into(),
        _ if scalar.is_small_float() => seedance_ir::eval::lane::to_memory(bits, scalar),
        _ => bits,
    };
    SmallVec::from_buf_and_len([bits as u32, (bits >> 32) as u32], scalar.bytes().div_ceil(4) as usize)
}

fn has_fraction(bits: u64) -> bool {
    let number = f64::from_bits(bits);
    number.abs() < f64::from(i32::MAX) && f64::from(number as i32) != number
}

impl Writer<'_> {
    #[inline]
    pub(super) fn constant(&mut self, constant: Constant) -> Id {
        if self.constant_ids[constant] == 0 {
            self.declare_with_parts(constant);
        }
        self.constant_ids[constant]
    }

    pub(super) fn uint(&mut self, value: u32) -> Id {
        self.scalar(Scalar::U32, value.into())
    }

    /// `number` in every lane of a scalar or vector.
    pub(super) fn filled(&mut self, shape: Numeric, number: u32) -> Id {
        if number == 0 && !shape.is_scalar() {
            return self.null(shape.into());
        }
        let lane = self
            .scalar(shape.scalar, if shape.scalar.is_float() { f64::from(number).to_bits() } else { number.into() });
        if shape.is_scalar() {
            return lane;
        }
        let ty = self.ty(shape.into());
        self.intern(Op::ConstantComposite, Some(ty), &[lane; 4][..shape.rows.into()])
    }

    pub(super) fn null(&mut self, ty: Type) -> Id {
        if self.module.types.contents(ty).contains(Contents::REFERENCE) {
            return self.zero_with_references(ty);
        }
        let ty = self.ty(ty);
        self.intern(Op::ConstantNull, Some(ty), &[])
    }

    pub(super) fn scalar(&mut self, scalar: Scalar, bits: u64) -> Id {
        let ty = Some(self.ty(Type::scalar(scalar)));
        match scalar {
            Scalar::Bool => self.intern(if bits == 0 { Op::ConstantFalse } else { Op::ConstantTrue }, ty, &[]),
            _ => self.intern(Op::Constant, ty, &literal(scalar, bits)),
        }
    }

    /// Depth first with a stack of its own, because a chain of derived constants can be of any length.
    fn declare_with_parts(&mut self, root: Constant) {
        let constants = &self.module.constants;
        let mut path = SmallVec::<[_; 8]>::new();
        path.push((root, 0));
        while let Some((constant, done)) = path.pop() {
            let parts = match constants.kind(constant) {
                ConstantKind::Composite(_) if constants.is_zero(constant) => &[],
                ConstantKind::Composite(parts) | ConstantKind::Derived { args: parts, .. } => parts,
                _ => &[],
            };
            let is_blocking = |&index: &usize| {
                let part = parts[index];
                if self.constant_ids[part] == 0 && matches!(constants.kind(part), ConstantKind::Scalar(_)) {
                    self.constant_ids[part] = self.declare_constant(part);
                }
                self.constant_ids[part] == 0
            };
            match (done..parts.len()).find(is_blocking) {
                Some(index) => path.extend_from_slice(&[(constant, index + 1), (parts[index], 0)]),
                None => self.constant_ids[constant] = self.declare_constant(constant),
            }
        }
    }

    fn declare_constant(&mut self, constant: Constant) -> Id {
        let constants = &self.module.constants;
        let ty = constants.ty(constant);
        match constants.kind(constant) {
            // Tables of weights are mostly these. The IR has each once, and the writer makes none itself.
            ConstantKind::Scalar(bits) if ty == Type::F32 && has_fraction(bits) => {
                let ty = self.ty(ty);
                self.declare(Op::Constant, Some(ty), &literal(Scalar::F32, bits))
            }
            ConstantKind::Scalar(bits) => self.scalar(ty.component().expect("a scalar"), bits),
            ConstantKind::Composite(parts) if !constants.is_zero(constant) => {
                let specialized = constants.is_specialized(constant);
                let op = if specialized { Op::SpecConstantComposite } else { Op::ConstantComposite };
                let (ty, parts): (_, Ids) = (self.ty(ty), parts.iter().map(|&part| self.constant_ids[part]).collect());
                self.intern(op, Some(ty), &parts)
            }
            ConstantKind::Zero if self.module.types.contents(ty).contains(Contents::ABSTRACT) => self.abstract_zero(ty),
            ConstantKind::Composite(_) | ConstantKind::Zero => self.null(ty),
            ConstantKind::Derived { op: seedance_ir::Op::Intrinsic(_), args, .. } => self.constant_length(args[0]),
            ConstantKind::Specializable { id: number, name, default } => {
                let id = self.specializable(default);
                self.decorate(id, Decoration::SpecId, &[number]);
                self.name(id, name);
                id
            }
            ConstantKind::Derived { op, args, .. } => {
                let operand = |&arg| Operand { id: self.constant_ids[arg], ty: constants.ty(arg) };
                let args: SmallVec<[Operand; 4]> = args.iter().map(operand).collect();
                let outer = (self.in_constant, self.flags);
                (self.in_constant, self.flags) = (true, InstFlags::empty());
                let id = self.operation(op, &args, ty);
                (self.in_constant, self.flags) = outer;
                id
            }
        }
    }

    fn specializable(&mut self, default: Constant) -> Id {
        let constants = &self.module.constants;
        let ty = Some(self.ty(constants.ty(default)));
        match (constants.ty(default).component(), constants.kind(default)) {
            (Some(Scalar::Bool), ConstantKind::Scalar(0)) => self.declare(Op::SpecConstantFalse, ty, &[]),
            (Some(Scalar::Bool), _) => self.declare(Op::SpecConstantTrue, ty, &[]),
            (Some(scalar), ConstantKind::Scalar(bits)) => self.declare(Op::SpecConstant, ty, &literal(scalar, bits)),
            _ => unreachable!("a specialization constant is a scalar"),
        }
    }

    /// `op` as a specialization constant.
    pub(super) fn constant_op(&mut self, op: Op, ty: Id, operands: &[Id]) -> Id {
        if !is_constant_operation(op) {
            self.unexpected(&format!("a specialization constant made by `Op{op:?}`"));
        }
        let operands: Ids = [op as u32].into_iter().chain(operands.iter().copied()).collect();
        self.intern(Op::SpecConstantOp, Some(ty), &operands)
    }
}

/// The part of what `OpSpecConstantOp` takes in any shader that derived constants need.
#[rustfmt::skip]
fn is_constant_operation(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        SConvert | FConvert | SNegate | Not | IAdd | ISub | IMul | UDiv | SDiv | UMod | SMod
            | ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical | BitwiseOr | BitwiseXor | BitwiseAnd
            | CompositeExtract | Select
            | LogicalOr | LogicalAnd | LogicalNot | LogicalEqual | LogicalNotEqual | IEqual | INotEqual
            | ULessThan | SLessThan | UGreaterThan | SGreaterThan
            | ULessThanEqual | SLessThanEqual | UGreaterThanEqual | SGreaterThanEqual
    )
}
