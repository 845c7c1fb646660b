//! What a shader may tell the driver's optimiser.

use spirv::{Capability, Op};

use super::Operand::Value;
use super::{Fit, Row};

family! {
    Hint, "hint", "a hint to the driver";

    Assume: Row::new(Op::AssumeTrueKHR, &[Value(Fit::BOOL)], &[]).needs(Capability::ExpectAssumeKHR);
    /// `(value, its likeliest) -> value`
    Expect: Row::new(Op::ExpectKHR, &[Value(Fit::Lanes), Value(Fit::Same(0))], &[Fit::Same(0)])
        .pure().needs(Capability::ExpectAssumeKHR);
}
