//! Lowers the operations of `GL_SEEDANCE_lighting` to plain ones.
//!
//! The input is in SSA form, as `prepare` leaves it. The output holds no Seedance operation but [`Op::Tag`].

pub mod codes;
mod differentiate;
mod dt_sample;
mod flow;
mod markers;
mod mask_if;
mod sync_grad;

use seedance_ir::{Builder, Function, Inst, Module, Op, Values};
use seedance_source::Diagnostics;

use crate::Goal;
use crate::dead::{self, Keep};
use crate::support::{ValueMap, append, debug_verify, rebuild};

/// Runs every pass of this module, for a shader that will be optimised for `goal`. After an error the module is of no
/// further use.
pub fn lower(module: &mut Module, goal: Option<Goal>, diagnostics: &mut Diagnostics) {
    if !module.functions.values().any(|function| holds(function, is_lowered_here)) {
        return;
    }
    // Barriers come first, while each gradient is still one instruction in the function that asked for it.
    sync_grad::lower(module);
    mask_if::lower(module);
    dt_sample::lower(module);
    differentiate::lower(module, goal, diagnostics);
    if diagnostics.has_errors() {
        return;
    }
    markers::remove(module);
    // A rule works out its partial derivatives before it is known which of them will be used.
    for id in module.reachable_functions() {
        module.edit(id, |module, function| dead::remove(module, function, Keep::ControlFlow));
    }
    debug_verify(module, "lighting");
}

fn is_lowered_here(op: Op) -> bool {
    use Op::*;
    matches!(op, MaskIf | MaskStore | DtSample | Watch(_) | WatchMemory(_) | Gradient | GradLight | NoGrad | SyncGrad)
}

fn holds(function: &Function, is_wanted: impl Fn(Op) -> bool) -> bool {
    let mut found = false;
    if function.has_body() {
        function.walk(function.body(), &mut |inst| found |= is_wanted(function[inst].op));
    }
    found
}

/// Replaces each wanted instruction of the shader with what `expand` appends, which returns the new results.
fn expand_all(
    module: &mut Module,
    is_wanted: impl Fn(Op) -> bool,
    mut expand: impl FnMut(&mut Builder<'_>, Inst) -> Values,
) {
    for id in module.reachable_functions() {
        if !holds(&module.functions[id], &is_wanted) {
            continue;
        }
        module.edit(id, |module, function| {
            let mut map = ValueMap::for_function(function);
            rebuild(module, function, |builder, inst| {
                map.apply(builder.function, inst);
                if !is_wanted(builder.function[inst].op) {
                    return append(builder, inst);
                }
                builder.flags = builder.function[inst].flags;
                let results = expand(builder, inst);
                map.insert_all(builder.function.results(inst), &results);
            });
        });
    }
}
