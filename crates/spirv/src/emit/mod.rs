//! Writes the IR as SPIR-V.

use seedance_ir::Module;
use seedance_source::{Diagnostic, Span};

use crate::{EmitOptions, codes};

#[expect(clippy::result_large_err, reason = "it is returned once for each module")]
pub fn emit(_: &Module, _: &EmitOptions<'_>) -> Result<Vec<u32>, Diagnostic> {
    Err(codes::UNEXPECTED_IR.at(Span::NONE, "the emitter is not written yet"))
}
