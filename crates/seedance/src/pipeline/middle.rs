//! From SSA as it was written to SSA as it is emitted.

use seedance_ir::Module;
use seedance_passes::{Goal, UnusedBindings};

use super::Session;
use crate::Optimization;

impl Session<'_> {
    pub(crate) fn lower_lighting(&mut self, module: &mut Module) -> Option<()> {
        seedance_passes::lighting::lower(module, self.goal(), &mut self.diagnostics);
        (!self.diagnostics.has_errors()).then_some(())
    }

    pub(crate) fn optimize(&mut self, module: &mut Module) {
        let bindings = if self.options.preserve_bindings { UnusedBindings::Preserve } else { UnusedBindings::Drop };
        if let Some(goal) = self.goal() {
            seedance_passes::optimize(module, goal, bindings);
        }
    }

    fn goal(&self) -> Option<Goal> {
        match self.options.optimization {
            Optimization::None => None,
            Optimization::Speed => Some(Goal::Speed),
            Optimization::Size => Some(Goal::Size),
        }
    }
}
