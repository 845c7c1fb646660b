//! Cooperative matrices, and the layouts and views of the tensors that they are loaded from.
//!
//! Their functions are generic in ways that the table of overloads cannot say, so each checks its own arguments.

mod callbacks;
pub(crate) mod functions;
pub(crate) mod memory;
mod operators;
pub(crate) mod tensors;
mod types;

use seedance_grammar::ast::ExprId;
use seedance_grammar::{GenericType, Since};
use seedance_ir::{Constant, CooperativeMatrix, Op, SpirvVersion, Type, Value};
use seedance_source::Span;

use crate::checker::{Checked, Checker, counted};
use crate::codes;
use crate::expr::{Operand, Place};

pub(crate) const MATRICES: Since = GenericType::CooperativeMatrix.since();
pub(crate) const MATRICES_NV: Since = GenericType::FloatMatrixNv.since();
pub(crate) const MATRICES_2: Since = GenericType::TensorLayout.since();

/// An argument that is a cooperative matrix. `T` is its value, or the place that it is to be written to.
#[derive(Clone, Copy)]
struct Matrix<T> {
    it: T,
    ty: Type,
    shape: CooperativeMatrix,
    span: Span,
}

impl Checker<'_> {
    /// The first `N` arguments and the rest, of which there may be `more`.
    fn leading<'e, const N: usize>(
        &mut self,
        args: &'e [ExprId],
        more: usize,
        span: Span,
    ) -> Checked<([ExprId; N], &'e [ExprId])> {
        let takes = match args.split_first_chunk() {
            Some((&first, rest)) if rest.len() <= more => return Ok((first, rest)),
            _ if more == 0 => counted(N, "argument"),
            Some(_) => format!("at most {}", counted(N + more, "argument")),
            None => format!("at least {}", counted(N, "argument")),
        };
        self.fail(codes::NO_MATCHING_OVERLOAD.at(span, format!("this takes {takes}, but has {}", args.len())))
    }

    fn as_matrix<T>(&mut self, it: T, ty: Type, span: Span) -> Checked<Matrix<T>> {
        match self.module.types.as_cooperative(ty) {
            Some(shape) => Ok(Matrix { it, ty, shape, span }),
            None => self.expected_instead("a cooperative matrix", ty, span),
        }
    }

    fn expected_instead<T>(&mut self, expected: &str, found: Type, span: Span) -> Checked<T> {
        let label = format!("expected {expected}, found `{}`", self.type_name(found));
        self.fail(codes::MISMATCHED_TYPES.at(span, "mismatched types").label(label))
    }

    fn matrix(&mut self, id: ExprId) -> Checked<Matrix<Value>> {
        let value = self.rvalue(id)?;
        self.as_matrix(value.value, value.ty, self.span_of(id))
    }

    fn matrix_target(&mut self, id: ExprId) -> Checked<Matrix<Place>> {
        let (place, span) = (self.target(id)?, self.span_of(id));
        let ty = place.ty();
        self.as_matrix(place, ty, span)
    }

    /// Stores the result of `op`, which is of NVIDIA's second extension, in `target`.
    fn give(&mut self, target: &Matrix<Place>, op: Op, args: &[Value], span: Span) -> Checked<Operand> {
        self.require_spirv(SpirvVersion::V1_6, span, "this operation on matrices");
        let value = self.at(span).value(op, args, target.ty);
        self.store(&target.it, value, span);
        Ok(Operand::Void)
    }

    fn value_as(&mut self, id: ExprId, ty: Type) -> Checked<Value> {
        let value = self.rvalue(id)?;
        Ok(self.coerce(value, ty, self.span_of(id))?.value)
    }

    /// Fails unless the argument at `span` follows `rule`.
    fn demand(&mut self, holds: bool, span: Span, rule: &str) -> Checked<()> {
        if holds { Ok(()) } else { self.fail(codes::BAD_ARGUMENT.at(span, rule)) }
    }

    /// Whether each pair of sizes or scopes can be equal. What the host specializes is the host's to get right.
    fn may_agree(&self, pairs: &[(Constant, Constant)]) -> bool {
        let constants = &self.module.constants;
        pairs.iter().all(|&(a, b)| a == b || constants.is_specialized(a) || constants.is_specialized(b))
    }

    fn literal_operand(&mut self, word: u32) -> Value {
        self.module.constants.u32(word).into()
    }
}
