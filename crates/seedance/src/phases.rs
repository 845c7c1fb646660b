//! Lets the benchmark see where a compilation spends its time. Internal to Seedance.

use crate::Compiler;

/// The steps of [`Compiler::compile`], in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// With reading files and scanning.
    Preprocess,
    Parse,
    /// With lowering to the IR.
    Check,
    Ssa,
    Lighting,
    Optimize,
    Emit,
    Validate,
}

/// Has `observer` called at the end of each phase.
pub fn observed(compiler: Compiler, observer: fn(Phase)) -> Compiler {
    Compiler { observer: Some(observer), ..compiler }
}

impl Compiler {
    pub(crate) fn finish(&self, phase: Phase) {
        if let Some(observer) = self.observer {
            observer(phase);
        }
    }
}
