//! Replaces the constant operands that make a result undefined in GLSL, and are errors to naga.
//!
//! Macros, inlining and unrolling leave such operations in code that never runs.

use seedance_ir::{Builder, Inst, Math, Op, Scalar, Value};

pub(super) fn mend(b: &mut Builder<'_>, inst: Inst) {
    let Op::Math(op) = b.function[inst].op else { return };
    let (scalar, last) = (b.numeric_of(b.function.args(inst)[0]).scalar, b.function.args(inst).len() - 1);
    let (operand, bits) = (b.function.args(inst)[last], 8 * scalar.bytes());
    let is_known = |value: Value| value.as_constant().is_some_and(|it| !b.module.constants.is_specialized(it));
    if !scalar.is_integer() || !is_known(operand) {
        return;
    }
    let ty = b.type_of(operand);
    b.function.args_mut(inst)[last] = match op {
        Math::Div | Math::Mod => {
            let (zero, one) = (b.zero(ty), b.filled(ty, 1.0));
            let is_zero = b.math(Math::Eq, &[operand, zero]);
            b.select(is_zero, one, operand)
        }
        Math::Shl | Math::Shr => {
            let mask = b.filled(ty, (bits - 1).into());
            b.math(Math::And, &[operand, mask])
        }
        Math::BitfieldExtract | Math::BitfieldInsert => {
            let [offset, count] = [last - 1, last].map(|at| b.module.integer_of(b.function.args(inst)[at]));
            let offset = offset.unwrap_or(0);
            if offset >= 0 && count.is_some_and(|count| count >= 0 && offset + count <= bits.into()) {
                return;
            }
            let nothing = b.module.constants.integer(Scalar::U32, 0).into();
            b.function.args_mut(inst)[last - 1] = nothing;
            nothing
        }
        _ => return,
    };
}
