//! What the passes over one function know about the rest of the module.

use seedance_ir::{Decorations, FunctionId, GlobalId, Module, Qualities, Space};

use crate::Goal;
use crate::support::Summaries;

pub(crate) struct Context {
    pub(crate) goal: Goal,
    pub(crate) summaries: Summaries,
    /// An output is `invariant`. Another shader must then compute the same bits from the same expression, wherever
    /// that stands in it, so nothing is reassociated.
    pub(crate) is_invariant: bool,
}

impl Context {
    /// `functions` are the reachable ones, each after its callees.
    pub(crate) fn new(module: &Module, functions: &[FunctionId], goal: Goal) -> Self {
        let is_invariant = |decorations: &Decorations| decorations.qualities.contains(Qualities::INVARIANT);
        let is_invariant = module.globals.values().filter(|global| global.space == Space::Output).any(|output| {
            let block = module.types.as_struct(module.types.innermost(output.ty()));
            is_invariant(&output.decorations)
                || block.is_some_and(|block| block.members.iter().any(|member| is_invariant(&member.decorations)))
        });
        Self { goal, summaries: Summaries::of(module, functions), is_invariant }
    }

    /// Whether `global` is private and never stored into, so that it always holds its initializer, or else zero.
    pub(crate) fn is_table(&self, module: &Module, global: GlobalId) -> bool {
        module.globals[global].space == Space::Private && !self.summaries[module.entry.function].writes.contains(global)
    }
}
