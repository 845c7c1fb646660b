//! From SSA as it was written to SSA as it is emitted.

use seedance_ir::Module;

use super::Session;

impl Session<'_> {
    pub(crate) fn lower_lighting(&mut self, _: &mut Module) -> Option<()> {
        (!self.diagnostics.has_errors()).then_some(())
    }

    pub(crate) fn optimize(&mut self, module: &mut Module) {
        if self.options.optimization != crate::Optimization::None && !self.options.preserve_bindings {
            module.kept.retain(|value| value.as_global().is_none());
        }
    }
}
