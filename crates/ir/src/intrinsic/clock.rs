//! Clocks, which give one `u64` or two `u32`. A reading is never moved, merged or removed.

use spirv::{Capability, Op, Scope};

use super::Operand::Implied;
use super::{Fit, Row};

family! {
    Clock, "clock", "a clock";

    Subgroup: Row::new(Op::ReadClockKHR, &[Implied(Scope::Subgroup as u32)], &[Fit::Lanes]).needs(Capability::ShaderClockKHR);
    Device: Row::new(Op::ReadClockKHR, &[Implied(Scope::Device as u32)], &[Fit::Lanes]).needs(Capability::ShaderClockKHR);
}
