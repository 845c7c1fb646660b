//! Chooses the instruction for each [`Math`] operation.

use seedance_ir::{InstFlags, Math, Numeric, Scalar, Type};
use spirv::{Decoration, GlslStd450Op as Glsl, Op};

use super::operations::ids_of;
use super::types::Ids;
use super::{Id, Operand, Writer};
use crate::codes;

#[derive(Clone, Copy)]
enum Instruction {
    Core(Op),
    Extended(Glsl),
}

use Instruction::{Core, Extended};

/// `first` and `last` are the types of those arguments.
fn instruction(math: Math, first: Numeric, last: Numeric) -> Instruction {
    /// For floats, signed integers and unsigned integers.
    fn by_kind<T>(scalar: Scalar, [float, signed, unsigned]: [T; 3]) -> T {
        match scalar {
            _ if scalar.is_float() => float,
            _ if scalar.is_signed() => signed,
            _ => unsigned,
        }
    }
    let core = |choices| Core(by_kind(first.scalar, choices));
    let extended = |choices| Extended(by_kind(first.scalar, choices));
    let by_sign = |signed, unsigned| if first.scalar.is_signed() { signed } else { unsigned };
    let bools = first.scalar == Scalar::Bool;
    match math {
        Math::Not if bools => Core(Op::LogicalNot),
        Math::And if bools => Core(Op::LogicalAnd),
        Math::Or if bools => Core(Op::LogicalOr),
        Math::Eq if bools => Core(Op::LogicalEqual),
        Math::Xor | Math::Ne if bools => Core(Op::LogicalNotEqual),

        Math::Neg => core([Op::FNegate, Op::SNegate, Op::SNegate]),
        Math::Add => core([Op::FAdd, Op::IAdd, Op::IAdd]),
        Math::Sub => core([Op::FSub, Op::ISub, Op::ISub]),
        Math::Mul => core([Op::FMul, Op::IMul, Op::IMul]),
        Math::Div => core([Op::FDiv, Op::SDiv, Op::UDiv]),
        Math::Mod => core([Op::FMod, Op::SMod, Op::UMod]),
        Math::Not => Core(Op::Not),
        Math::And => Core(Op::BitwiseAnd),
        Math::Or => Core(Op::BitwiseOr),
        Math::Xor => Core(Op::BitwiseXor),
        Math::Shl => Core(Op::ShiftLeftLogical),
        Math::Shr => by_sign(Core(Op::ShiftRightArithmetic), Core(Op::ShiftRightLogical)),

        Math::Eq => core([Op::FOrdEqual, Op::IEqual, Op::IEqual]),
        Math::Ne => core([Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual]),
        Math::Lt => core([Op::FOrdLessThan, Op::SLessThan, Op::ULessThan]),
        Math::Le => core([Op::FOrdLessThanEqual, Op::SLessThanEqual, Op::ULessThanEqual]),
        Math::Gt => core([Op::FOrdGreaterThan, Op::SGreaterThan, Op::UGreaterThan]),
        Math::Ge => core([Op::FOrdGreaterThanEqual, Op::SGreaterThanEqual, Op::UGreaterThanEqual]),
        Math::IsNan => Core(Op::IsNan),
        Math::IsInf => Core(Op::IsInf),
        Math::Any => Core(Op::Any),
        Math::All => Core(Op::All),

        Math::Radians => Extended(Glsl::Radians),
        Math::Degrees => Extended(Glsl::Degrees),
        Math::Sin => Extended(Glsl::Sin),
        Math::Cos => Extended(Glsl::Cos),
        Math::Tan => Extended(Glsl::Tan),
        Math::Asin => Extended(Glsl::Asin),
        Math::Acos => Extended(Glsl::Acos),
        Math::Atan => Extended(Glsl::Atan),
        Math::Atan2 => Extended(Glsl::Atan2),
        Math::Sinh => Extended(Glsl::Sinh),
        Math::Cosh => Extended(Glsl::Cosh),
        Math::Tanh => Extended(Glsl::Tanh),
        Math::Asinh => Extended(Glsl::Asinh),
        Math::Acosh => Extended(Glsl::Acosh),
        Math::Atanh => Extended(Glsl::Atanh),
        Math::Pow => Extended(Glsl::Pow),
        Math::Exp => Extended(Glsl::Exp),
        Math::Log => Extended(Glsl::Log),
        Math::Exp2 => Extended(Glsl::Exp2),
        Math::Log2 => Extended(Glsl::Log2),
        Math::Sqrt => Extended(Glsl::Sqrt),
        Math::InverseSqrt => Extended(Glsl::InverseSqrt),

        Math::Abs => extended([Glsl::FAbs, Glsl::SAbs, Glsl::SAbs]),
        Math::Sign => extended([Glsl::FSign, Glsl::SSign, Glsl::SSign]),
        Math::Floor => Extended(Glsl::Floor),
        Math::Ceil => Extended(Glsl::Ceil),
        Math::Trunc => Extended(Glsl::Trunc),
        Math::Round => Extended(Glsl::Round),
        Math::RoundEven => Extended(Glsl::RoundEven),
        Math::Fract => Extended(Glsl::Fract),
        Math::Min => extended([Glsl::FMin, Glsl::SMin, Glsl::UMin]),
        Math::Max => extended([Glsl::FMax, Glsl::SMax, Glsl::UMax]),
        Math::Clamp => extended([Glsl::FClamp, Glsl::SClamp, Glsl::UClamp]),
        Math::NanMin => Extended(Glsl::NMin),
        Math::NanMax => Extended(Glsl::NMax),
        Math::NanClamp => Extended(Glsl::NClamp),
        Math::Mix => Extended(Glsl::FMix),
        Math::Step => Extended(Glsl::Step),
        Math::SmoothStep => Extended(Glsl::SmoothStep),
        Math::Fma => Extended(Glsl::Fma),
        Math::Modf => Extended(Glsl::ModfStruct),
        Math::Frexp => Extended(Glsl::FrexpStruct),
        Math::Ldexp => Extended(Glsl::Ldexp),

        Math::Length => Extended(Glsl::Length),
        Math::Distance => Extended(Glsl::Distance),
        Math::Dot => Core(Op::Dot),
        Math::Cross => Extended(Glsl::Cross),
        Math::Normalize => Extended(Glsl::Normalize),
        Math::FaceForward => Extended(Glsl::FaceForward),
        Math::Reflect => Extended(Glsl::Reflect),
        Math::Refract => Extended(Glsl::Refract),

        Math::Scale if first.is_matrix() => Core(Op::MatrixTimesScalar),
        Math::Scale => Core(Op::VectorTimesScalar),
        Math::MatMul if !first.is_matrix() => Core(Op::VectorTimesMatrix),
        Math::MatMul if !last.is_matrix() => Core(Op::MatrixTimesVector),
        Math::MatMul => Core(Op::MatrixTimesMatrix),
        Math::OuterProduct => Core(Op::OuterProduct),
        Math::Transpose => Core(Op::Transpose),
        Math::Determinant => Extended(Glsl::Determinant),
        Math::Inverse => Extended(Glsl::MatrixInverse),

        Math::AddCarry => Core(Op::IAddCarry),
        Math::SubBorrow => Core(Op::ISubBorrow),
        Math::MulExtended => by_sign(Core(Op::SMulExtended), Core(Op::UMulExtended)),
        Math::BitfieldExtract => by_sign(Core(Op::BitFieldSExtract), Core(Op::BitFieldUExtract)),
        Math::BitfieldInsert => Core(Op::BitFieldInsert),
        Math::BitReverse => Core(Op::BitReverse),
        Math::BitCount => Core(Op::BitCount),
        Math::FindLsb => Extended(Glsl::FindILsb),
        Math::FindMsb => by_sign(Extended(Glsl::FindSMsb), Extended(Glsl::FindUMsb)),

        Math::PackUnorm2x16 => Extended(Glsl::PackUnorm2x16),
        Math::PackSnorm2x16 => Extended(Glsl::PackSnorm2x16),
        Math::PackUnorm4x8 => Extended(Glsl::PackUnorm4x8),
        Math::PackSnorm4x8 => Extended(Glsl::PackSnorm4x8),
        Math::PackHalf2x16 => Extended(Glsl::PackHalf2x16),
        Math::PackDouble2x32 => Extended(Glsl::PackDouble2x32),
        Math::UnpackUnorm2x16 => Extended(Glsl::UnpackUnorm2x16),
        Math::UnpackSnorm2x16 => Extended(Glsl::UnpackSnorm2x16),
        Math::UnpackUnorm4x8 => Extended(Glsl::UnpackUnorm4x8),
        Math::UnpackSnorm4x8 => Extended(Glsl::UnpackSnorm4x8),
        Math::UnpackHalf2x16 => Extended(Glsl::UnpackHalf2x16),
        Math::UnpackDouble2x32 => Extended(Glsl::UnpackDouble2x32),
    }
}

/// Whether Vulkan has the operation for `scalar`, which the IR allows it for.
fn exists_for(math: Math, scalar: Scalar) -> bool {
    use Math::*;
    match math {
        BitfieldExtract | BitfieldInsert | BitReverse | BitCount | FindLsb | FindMsb => scalar.bytes() == 4,
        AddCarry | SubBorrow => scalar.is_unsigned(),
        Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Atan2 => scalar != Scalar::F64,
        Sinh | Cosh | Tanh | Asinh | Acosh | Atanh | Pow | Exp | Log | Exp2 | Log2 => scalar != Scalar::F64,
        _ => true,
    }
}

impl Writer<'_> {
    pub(super) fn math(&mut self, math: Math, args: &[Operand], ty: Type) -> Id {
        let (first, result) = (args[0].numeric(), self.ty(ty));
        match math {
            Math::Abs if first.scalar.is_unsigned() => args[0].id,
            Math::Sign if first.scalar.is_unsigned() => {
                let one = self.filled(first, 1);
                self.extended(Glsl::UMin, result, &[args[0].id, one])
            }
            _ => self.math_instruction(math, args, result),
        }
    }

    /// A struct of the two results.
    pub(super) fn math_pair(&mut self, math: Math, args: &[Operand], types: [Type; 2]) -> Id {
        let pair = self.results_type(&types);
        self.math_instruction(math, args, pair)
    }

    fn math_instruction(&mut self, math: Math, args: &[Operand], ty: Id) -> Id {
        let first = args[0].numeric();
        if (math, first.scalar) == (Math::Dot, Scalar::BF16) {
            self.require(spirv::Capability::BFloat16DotProductKHR);
        }
        if !exists_for(math, first.scalar) {
            let message = format!("Vulkan has no `{}` of `{}`", math.name(), first.scalar.name());
            self.fail(codes::NOT_EXPRESSIBLE.at(self.span, message));
        }
        match instruction(math, first, args[args.len() - 1].numeric()) {
            Core(op) => self.op(op, ty, &ids_of(args)),
            Extended(op) => self.extended(op, ty, &ids_of(args)),
        }
    }

    /// An instruction of GLSL.std.450.
    pub(super) fn extended(&mut self, op: Glsl, ty: Id, args: &[Id]) -> Id {
        let mut operands = Ids::from_slice(&[self.import("GLSL.std.450"), op as u32]);
        operands.extend_from_slice(args);
        let id = self.op(Op::ExtInst, ty, &operands);
        if op == Glsl::Fma && self.flags.contains(InstFlags::PRECISE) {
            self.decorate(id, Decoration::NoContraction, &[]);
        }
        id
    }
}
