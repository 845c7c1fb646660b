//! `GL_SEEDANCE_lighting`.

use seedance_ir::{Numeric, Scalar, Type};

use super::vocabulary::*;
use crate::builtins::generic::Pattern;
use crate::builtins::overload::Lower;
use crate::features::LIGHTING;
use crate::lighting::{dt_sample, grad_light, gradient, mask_if, no_grad};

const fn row(result: Slot, params: &'static [Slot], lower: Lower) -> Overload {
    with(result, params, lower).over(Scalars::FLOAT).since(LIGHTING)
}

const POINT: Slot = VEC3.place();
const MAT3: Slot = Slot::new(Pattern::Exact(Type::numeric(Numeric::matrix(Scalar::F32, 3, 3))));

functions! {
    /// Copies `src` to `dst` where `cond` is true, without a branch, for `(cond, src, dst)`.
    "mask_if": row(VOID, &[BOOL, ANY, ANY.place()], mask_if),
        row(VOID, &[BOOLS, T, T.place()], mask_if).over(Scalars::ALL).shapes(Shapes::Vectors);
    /// A time within `step` after `time`, spread evenly over pixels and samples.
    "dt_sample": row(FLOAT, &[FLOAT, FLOAT], dt_sample).highp(), row(FLOAT, &[FLOAT, FLOAT, UINT], dt_sample).highp(),
        row(FLOAT, &[FLOAT, FLOAT, UVEC2, UINT], dt_sample).highp();
    /// The exact derivative of `y` by the variable `x`, for `(y, x)`.
    "gradient": row(T, &[S, T.place()], gradient), row(T, &[T, S.place()], gradient).shapes(Shapes::Vectors),
        row(T, &[COLUMN, ROW.place()], gradient).shapes(Shapes::Matrices);
    /// Writes the derivatives of a radiance by a light's position and by its direction.
    "grad_light": row(VOID, &[FLOAT, POINT, POINT, VEC3.out(), VEC3.out()], grad_light),
        row(VOID, &[VEC3, POINT, POINT, MAT3.out(), MAT3.out()], grad_light);
    /// The same value, which gradients treat as a constant.
    "no_grad": row(ANY, &[ANY], no_grad);
}
