//! The order of the passes.

use seedance_ir::Module;

use crate::dead::{self, Keep};
use crate::{precise, promote};

/// Turns what the front end made into SSA: spreads `precise`, promotes variables and removes dead instructions.
/// Control flow, calls and side effects stay as they were written.
pub fn prepare(module: &mut Module) {
    let functions = module.reachable_functions();
    precise::spread(module, &functions);
    for id in functions {
        module.edit(id, |module, function| {
            promote::variables(module, function);
            dead::remove(function, Keep::ControlFlow);
        });
    }
}
