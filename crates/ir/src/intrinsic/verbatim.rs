//! The uses of [`Raw`](crate::Raw) SPIR-V in a function. The first argument is the index of its entry, which has the
//! opcode.

use spirv::Op::Nop;

use super::Operand::{Literal, Pointer};
use super::{Fit, Row, Use};

family! {
    Verbatim, "verbatim", "a `spirv_instruction`";

    Value: Row::new(Nop, &[Literal], &[Fit::Any]).taking_anything().convergent();
    Effect: Row::new(Nop, &[Literal], &[]).taking_anything().convergent();
    /// Decorates a variable, and so keeps it in memory.
    Decorate: Row::new(Nop, &[Literal, Pointer(Use::Update, Fit::Any)], &[]);
}
