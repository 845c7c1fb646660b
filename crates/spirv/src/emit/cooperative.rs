//! Cooperative matrices, tensors and quantized numbers: their types, and what their rows cannot say.

use seedance_ir::intrinsic::{Cooperative, Quantized};
use seedance_ir::{AbstractType, Constant, Intrinsic, Scalar, Type, Value};
use spirv::Capability::{self, *};
use spirv::{Decoration, FPEncoding, Op, TensorAddressingOperands};

use super::function::FunctionWriter;
use super::types::Ids;
use super::{Id, Writer};

/// These came after the grammar that the `spirv` crate has.
const DECODE_VECTOR_CAPABILITY: u32 = 5447;
const DECODE_VECTOR_OPERAND: u32 = 4;

pub(super) fn extension_of(capability: Capability) -> Option<&'static str> {
    Some(match capability {
        CooperativeMatrixKHR => "SPV_KHR_cooperative_matrix",
        CooperativeMatrixNV => "SPV_NV_cooperative_matrix",
        CooperativeMatrixReductionsNV
        | CooperativeMatrixConversionsNV
        | CooperativeMatrixPerElementOperationsNV
        | CooperativeMatrixTensorAddressingNV
        | CooperativeMatrixBlockLoadsNV => "SPV_NV_cooperative_matrix2",
        TensorAddressingNV => "SPV_NV_tensor_addressing",
        BFloat16TypeKHR => "SPV_KHR_bfloat16",
        Float8EXT => "SPV_EXT_float8",
        _ => return None,
    })
}

impl Writer<'_> {
    pub(super) fn small_float_type(&mut self, scalar: Scalar) -> Id {
        let encoding = match scalar {
            Scalar::E4M3 => FPEncoding::Float8E4M3EXT,
            Scalar::E5M2 => FPEncoding::Float8E5M2EXT,
            _ => FPEncoding::BFloat16KHR,
        };
        self.declare(Op::TypeFloat, None, &[8 * scalar.bytes(), encoding as u32])
    }

    pub(super) fn abstract_type(&mut self, definition: AbstractType) -> Id {
        let mut operands: Ids = definition.constants().into_iter().map(|constant| self.constant(constant)).collect();
        let (op, capability) = match definition {
            AbstractType::Matrix(matrix) => {
                // A matrix may span the workgroup, whose size must then be declared first.
                let (constants, size) = (&self.module.constants, self.module.entry.workgroup_size);
                for side in
                    size.filter(|size| size.iter().any(|&side| constants.is_specialized(side))).into_iter().flatten()
                {
                    self.constant(side);
                }
                operands.insert(0, self.ty(Type::scalar(matrix.component)));
                operands.extend(matrix.role.map(|role| self.uint(role as u32)));
                match matrix.component {
                    Scalar::BF16 => self.require(BFloat16CooperativeMatrixKHR),
                    Scalar::E4M3 | Scalar::E5M2 => self.require(Float8CooperativeMatrixEXT),
                    _ => {}
                }
                match matrix.role {
                    Some(_) => (Op::TypeCooperativeMatrixKHR, CooperativeMatrixKHR),
                    None => (Op::TypeCooperativeMatrixNV, CooperativeMatrixNV),
                }
            }
            AbstractType::TensorLayout { dimensions, .. } => {
                operands.insert(0, self.uint(dimensions.into()));
                (Op::TypeTensorLayoutNV, TensorAddressingNV)
            }
            AbstractType::TensorView { dimensions, has_dimensions, permutation } => {
                operands.extend([self.uint(dimensions.into()), self.scalar(Scalar::Bool, has_dimensions.into())]);
                operands.extend(permutation[..dimensions.into()].iter().map(|&index| self.uint(index.into())));
                (Op::TypeTensorViewNV, TensorAddressingNV)
            }
            AbstractType::Raw(id) => return self.raw_type(id),
        };
        self.require(capability);
        self.intern(op, None, &operands)
    }

    /// The zero of a type that holds an abstract one. Only matrices have a zero; the rest were never given a value.
    pub(super) fn abstract_zero(&mut self, ty: Type) -> Id {
        let (types, id) = (&self.module.types, Some(self.ty(ty)));
        match types.as_cooperative(ty) {
            Some(matrix) => {
                let zero = self.scalar(matrix.component, 0);
                self.intern(Op::ConstantComposite, id, &[zero])
            }
            None if types.contents(ty).contains(seedance_ir::Contents::NO_ZERO) => self.intern(Op::Undef, id, &[]),
            None => self.intern(Op::ConstantNull, id, &[]),
        }
    }

    /// `length()` of the type of `matrix`, as a specialization constant.
    pub(super) fn constant_length(&mut self, matrix: Constant) -> Id {
        let (uint, matrix) = (self.ty(Type::U32), self.ty(self.module.constants.ty(matrix)));
        self.intern(Op::SpecConstantOp, Some(uint), &[Op::CooperativeMatrixLengthNV as u32, matrix])
    }
}

impl FunctionWriter<'_, '_> {
    /// The capabilities and decorations that depend on the arguments of `intrinsic`, which has been written as `id`.
    pub(super) fn complete_intrinsic(&mut self, intrinsic: Intrinsic, args: &[Value], result: Type, id: Id) {
        use Cooperative::{ChangeRole, FromFloat, FromSigned, FromUnsigned, LoadTensor, Transpose};
        use Quantized::{SaturateFloat, SaturateSigned, SaturateUnsigned};

        let (module, Some(first)) = (self.writer.module, args.first().map(|&first| self.type_of(first))) else {
            return;
        };
        let role = |ty| module.types.as_cooperative(ty).map(|matrix| matrix.role);
        match intrinsic {
            Intrinsic::Quantized(SaturateFloat | SaturateSigned | SaturateUnsigned) => {
                self.writer.decorate(id, Decoration::SaturatedToLargestFloat8NormalConversionEXT, &[]);
            }
            Intrinsic::Quantized(_) => match first.as_numeric().map(|vector| (vector.scalar.bytes(), vector.rows)) {
                Some((1, 4)) => return self.writer.require(DotProductInput4x8Bit),
                Some((_, 2..)) => return self.writer.require(DotProductInputAll),
                _ => return,
            },
            Intrinsic::Cooperative(LoadTensor) => {
                return self.require_decoding(module.integer_of(args[3]).unwrap_or(0) as u32);
            }
            Intrinsic::Cooperative(FromFloat | FromSigned | FromUnsigned | ChangeRole | Transpose) => {}
            _ => return,
        }
        if role(first) != role(result) {
            self.writer.require(CooperativeMatrixConversionsNV);
        }
    }

    fn require_decoding(&mut self, operands: u32) {
        if operands & TensorAddressingOperands::DECODE_FUNC.bits() != 0 {
            self.writer.require(CooperativeMatrixBlockLoadsNV);
        }
        if operands & DECODE_VECTOR_OPERAND != 0 {
            self.writer.require_number(DECODE_VECTOR_CAPABILITY);
            self.writer.require_extension("SPV_NV_cooperative_matrix_decode_vector");
        }
    }
}
