//! From SSA as it was written to SSA as it is emitted.

use seedance_ir::Module;
use seedance_passes::{Goal, UnusedBindings, lighting};
use seedance_source::{Diagnostic, Diagnostics};

use super::Session;
use crate::{Compiler, Optimization};

impl Session<'_> {
    pub(crate) fn lower_lighting(&mut self, module: &mut Module) -> Option<()> {
        let mut found = Diagnostics::default();
        lighting::lower(module, self.options.goal(), &mut found);
        // A gradient of what was switched off is meant to be zero.
        let is_meant =
            |it: &Diagnostic| it.code.id == lighting::codes::ALWAYS_ZERO.id && !self.options.settings.is_empty();
        found.into_vec().into_iter().filter(|it| !is_meant(it)).for_each(|it| self.diagnostics.report(it));
        (!self.diagnostics.has_errors()).then_some(())
    }
}

impl Compiler {
    pub(crate) fn optimize(&self, module: &mut Module) {
        if let Some(goal) = self.goal() {
            seedance_passes::optimize(module, goal, self.unused_bindings());
        }
    }

    pub(super) fn is_for_stepping(&self) -> bool {
        self.debug_info && !self.line_tables_only && self.goal().is_none()
    }

    pub(super) fn unused_bindings(&self) -> UnusedBindings {
        if self.preserve_bindings { UnusedBindings::Preserve } else { UnusedBindings::Drop }
    }

    fn goal(&self) -> Option<Goal> {
        match self.optimization {
            Optimization::None => None,
            Optimization::Speed => Some(Goal::Speed),
            Optimization::Size => Some(Goal::Size),
        }
    }
}
