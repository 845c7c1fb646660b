//! The words that rows are written in.

use seedance_ir::{Math, Op, Scalar, Type};

pub(super) use crate::builtins::Overload;
use crate::builtins::generic::Pattern;
pub(super) use crate::builtins::generic::{Scalars, Shapes, Slot};
use crate::builtins::overload::{Lower, LowerSyntax, Lowering};
pub(super) use crate::features::Stages;

/// The generic type.
pub(super) const T: Slot = Slot::new(Pattern::Whole);
/// Its scalar.
pub(super) const S: Slot = Slot::new(Pattern::Component);
pub(super) const COLUMN: Slot = Slot::new(Pattern::Column);
pub(super) const ROW: Slot = Slot::new(Pattern::Row);
pub(super) const TRANSPOSED: Slot = Slot::new(Pattern::Transposed);
pub(super) const ANY: Slot = Slot::new(Pattern::Last);
pub(super) const BOOLS: Slot = like(Scalar::Bool);
pub(super) const INTS: Slot = like(Scalar::I32);
pub(super) const UINTS: Slot = like(Scalar::U32);
pub(super) const FLOATS: Slot = like(Scalar::F32);

pub(super) const VOID: Slot = Slot::new(Pattern::Void);
pub(super) const BOOL: Slot = exactly(Scalar::Bool, 1);
pub(super) const INT: Slot = exactly(Scalar::I32, 1);
pub(super) const UINT: Slot = exactly(Scalar::U32, 1);
pub(super) const FLOAT: Slot = exactly(Scalar::F32, 1);
pub(super) const DOUBLE: Slot = exactly(Scalar::F64, 1);
pub(super) const UVEC2: Slot = exactly(Scalar::U32, 2);
pub(super) const VEC2: Slot = exactly(Scalar::F32, 2);
pub(super) const VEC3: Slot = exactly(Scalar::F32, 3);
pub(super) const VEC4: Slot = exactly(Scalar::F32, 4);

/// The generic type's shape, made of `scalar`.
pub(super) const fn like(scalar: Scalar) -> Slot {
    Slot::new(Pattern::Like(scalar))
}

pub(super) const fn exactly(scalar: Scalar, lanes: u8) -> Slot {
    Slot::new(Pattern::Exact(Type::vector(scalar, lanes)))
}

pub(super) const fn math(result: Slot, params: &'static [Slot], math: Math) -> Overload {
    Overload::generic(result, params, Lowering::Math(math))
}

pub(super) const fn op(result: Slot, params: &'static [Slot], op: Op) -> Overload {
    Overload::generic(result, params, Lowering::Op(op))
}

pub(super) const fn with(result: Slot, params: &'static [Slot], lower: Lower) -> Overload {
    Overload::generic(result, params, Lowering::With(lower))
}

/// A function that evaluates and checks its own arguments.
pub(super) const fn special(lower: LowerSyntax) -> Overload {
    Overload::generic(VOID, &[], Lowering::Syntax(lower))
}
