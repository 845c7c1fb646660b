//! What is done once the whole translation unit has been seen.

use seedance_ir::{InstFlags, Module, Op, Terminator};
use seedance_source::Span;

use crate::checker::Checker;

impl Checker<'_> {
    pub(crate) fn finish(mut self) -> Option<Module> {
        self.check_calls();
        self.finish_interface();
        if self.diagnostics.has_errors() {
            return None;
        }
        // A heap is in the interface only through its uses.
        self.module.kept.retain(|kept| kept.as_global().is_none_or(|id| !self.module.globals[id].is_in_heap()));
        self.run_initializers_first();
        self.spread_non_uniformity();
        if self.functions.pass_images {
            self.pass_formats_to_callees().ok()?;
        }
        Some(self.module)
    }

    /// Has `main` start by calling the initializers of the globals, if any is not constant.
    fn run_initializers_first(&mut self) {
        if self.body.function[self.body.block].insts.is_empty() {
            return;
        }
        self.close_block(Terminator::Return, Span::NONE);
        self.body.function.name = Some(self.module.names.intern("gl_initialize_globals"));
        let initializers = self.module.functions.push(std::mem::take(&mut self.body.function));
        let main = &mut self.module.functions[self.module.entry.function];
        let (call, top) = (main.add_inst(Op::Call(initializers), &[], &[], InstFlags::empty(), main.span), main.body());
        main[top].insts.insert(0, call);
    }
}
