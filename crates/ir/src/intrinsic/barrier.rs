//! The barriers whose scopes and semantics the shader chooses. Those are constants, as SPIR-V has them.

use spirv::Op::{ControlBarrier, MemoryBarrier};

use super::{Fit, Operand, Row};

const WORD: Operand = Operand::Constant(Fit::U32);

family! {
    Barrier, "barrier", "a barrier";

    /// `(execution scope, memory scope, semantics)`
    Control: Row::new(ControlBarrier, &[WORD, WORD, WORD], &[]).convergent();
    /// `(scope, semantics)`
    Memory: Row::new(MemoryBarrier, &[WORD, WORD], &[]);
}
