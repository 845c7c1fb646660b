//! Keeps `shared` variables in the order that they have without optimization.
//!
//! The back end declares a variable where it is first used, and inlining changes where that is. Drivers lay shared memory
//! out in the order of the declarations, and shipped shaders write past the end of an array there, unharmed only because
//! of what lies next to it.

use seedance_ir::{FunctionId, GlobalId, Module, Space, Value};
use seedance_source::SideTable;

pub(crate) struct SharedOrder(Vec<GlobalId>);

impl SharedOrder {
    /// `functions` are the reachable ones, each after its callees.
    pub(crate) fn of(module: &Module, functions: &[FunctionId]) -> Self {
        let is_shared = |id: GlobalId| module.globals[id].space == Space::Shared;
        let (mut order, mut is_listed) = (Vec::new(), SideTable::<GlobalId, bool>::default());
        let mut note = |values: &[Value]| {
            let shared = values.iter().filter_map(|value| value.as_global()).filter(|&id| is_shared(id));
            order.extend(shared.filter(|&id| !std::mem::replace(&mut is_listed[id], true)));
        };
        if module.globals.handles().any(is_shared) {
            note(&module.kept);
            for function in functions.iter().map(|&id| &module.functions[id]) {
                function.walk(function.body(), &mut |inst| note(function.args(inst)));
            }
        }
        Self(order)
    }

    /// Lists those that are still used in [`Module::kept`], which is declared first and holds none of them.
    pub(crate) fn restore(self, module: &mut Module) {
        if self.0.len() > 1 {
            let used = module.used_globals(&module.reachable_functions());
            module.kept.extend(self.0.into_iter().filter(|id| used.binary_search(id).is_ok()).map(Value::from));
        }
    }
}
