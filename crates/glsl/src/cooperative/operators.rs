//! Constructors, operators and components of cooperative matrices.

use seedance_grammar::ast::BinaryOp;
use seedance_ir::intrinsic::Cooperative;
use seedance_ir::{ConstantKind, CooperativeMatrix, MatrixRole, Scalar, SpirvVersion, Type, Value};
use seedance_source::Span;

use super::{MATRICES_2, Matrix};
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::expr::{Operand, Precision, Rvalue};

impl Checker<'_> {
    /// `coopmat<…>(scalar)` or `coopmat<…>(another)`
    pub(crate) fn construct_abstract(&mut self, ty: Type, values: &[Rvalue], span: Span) -> Checked<Rvalue> {
        let value = match (self.module.types.as_cooperative(ty), values) {
            (Some(to), [only]) if only.ty.as_numeric().is_some_and(|ty| ty.is_scalar()) => {
                self.check_has_conversion(only.ty, to.component, span)?;
                let mut builder = self.at(span);
                let component = builder.convert(only.value, to.component);
                builder.construct(ty, &[component])
            }
            (Some(to), [only]) => {
                let from = self.as_matrix(only.value, only.ty, span)?;
                self.check_convertible(from.shape, to, span)?;
                self.convert_matrix(from, to, span)
            }
            (Some(_), _) => return self.bad_constructor(ty, span, "it takes one scalar or one matrix".to_owned()),
            (None, _) => return self.bad_constructor(ty, span, "only a function makes one".to_owned()),
        };
        Ok(self.typed(value, Precision::Unspecified))
    }

    pub(super) fn check_convertible(
        &mut self,
        from: CooperativeMatrix,
        to: CooperativeMatrix,
        span: Span,
    ) -> Checked<()> {
        let rule = match (from.role, to.role) {
            _ if !self.may_agree(&[(from.scope, to.scope), (from.rows, to.rows), (from.columns, to.columns)]) => {
                "a conversion cannot change a matrix's scope or size"
            }
            (old, new) if old == new => return Ok(()),
            (Some(MatrixRole::Accumulator), Some(_)) => {
                self.require(MATRICES_2, span, "conversions that change a matrix's use");
                self.require_spirv(SpirvVersion::V1_6, span, "this conversion");
                return Ok(());
            }
            _ => "only an accumulator can be converted to another use",
        };
        self.fail(codes::BAD_CONSTRUCTOR.at(span, rule))
    }

    fn convert_matrix(&mut self, from: Matrix<Value>, to: CooperativeMatrix, span: Span) -> Value {
        let (source, target) = (from.shape.component, to.component);
        let is_integral = source.is_integer() && target.is_integer();
        let same_width = source == target || (is_integral && source.bytes() == target.bytes());
        // What one instruction can do of it.
        let (operation, component) = match () {
            () if from.shape == to => return from.it,
            () if same_width && from.shape.role != to.role => (Cooperative::ChangeRole, source),
            () if same_width => (Cooperative::Bitcast, target),
            () if source.is_float() => (Cooperative::FromFloat, target),
            () if source.is_signed() => (Cooperative::FromSigned, target),
            () if is_integral && source.bytes() < target.bytes() => {
                (Cooperative::FromUnsigned, target.as_integer(false))
            }
            () => (Cooperative::FromUnsigned, target),
        };
        let shape = CooperativeMatrix { component, ..to };
        let ty = self.module.types.abstract_type(seedance_ir::AbstractType::Matrix(shape));
        let it = self.at(span).value(operation.op(), &[from.it], ty);
        self.convert_matrix(Matrix { it, ty, shape, span }, to, span)
    }

    /// Whether arithmetic operators take `ty` as a cooperative matrix.
    pub(crate) fn is_arithmetic_matrix(&self, ty: Type) -> bool {
        self.module.types.as_cooperative(ty).is_some_and(|matrix| !matrix.component.is_small_float())
    }

    pub(crate) fn negate_matrix(&mut self, matrix: Rvalue, span: Span) -> Rvalue {
        Rvalue { value: self.at(span).value(Cooperative::Neg.op(), &[matrix.value], matrix.ty), ..matrix }
    }

    /// `op`, if one side is a cooperative matrix and it takes the other.
    pub(crate) fn matrix_binary(&mut self, op: BinaryOp, left: Rvalue, right: Rvalue, span: Span) -> Option<Rvalue> {
        let (matrix, mut other) = if self.is_arithmetic_matrix(left.ty) { (left, right) } else { (right, left) };
        let shape = self.module.types.as_cooperative(matrix.ty).filter(|_| self.is_arithmetic_matrix(matrix.ty))?;
        let operation = match op {
            BinaryOp::Mul if self.converts(other.ty, Type::scalar(shape.component)) => {
                other = self.convert(other, shape.component, span);
                Cooperative::Scale
            }
            _ if other.ty != matrix.ty => return None,
            BinaryOp::Add => Cooperative::Add,
            BinaryOp::Sub => Cooperative::Sub,
            BinaryOp::Mul if shape.role.is_some() => Cooperative::Mul,
            BinaryOp::Div => Cooperative::Div,
            _ => return None,
        };
        Some(Rvalue { value: self.at(span).value(operation.op(), &[matrix.value, other.value], matrix.ty), ..matrix })
    }

    /// `matrix[index]`, which is not checked against a length that only the device knows.
    pub(crate) fn matrix_component(
        &mut self,
        matrix: Operand,
        component: Scalar,
        index: Value,
        span: Span,
    ) -> Checked<Operand> {
        let mut place = match matrix {
            Operand::Place(place) => place,
            value => self.read(value, span).map(|value| self.spill(value, span))?,
        };
        place.enter(index, Type::scalar(component));
        Ok(place.into())
    }

    /// `length()`, if `ty` is a cooperative matrix. NVIDIA's extension lets it size an array.
    pub(crate) fn matrix_length(&mut self, ty: Type, span: Span) -> Option<Rvalue> {
        let (shape, constants) = (self.module.types.as_cooperative(ty)?, &mut self.module.constants);
        let zero = constants.zero(ty);
        let length = if shape.role.is_none() {
            let derived =
                ConstantKind::Derived { op: Cooperative::LengthNv.op(), args: &[zero], default: constants.u32(1) };
            constants.intern(Type::U32, derived).into()
        } else {
            self.at(span).value(Cooperative::Length.op(), &[zero.into()], Type::U32)
        };
        let length = self.at(span).convert(length, Scalar::I32);
        Some(self.typed(length, Precision::Full))
    }
}
