//! Removes the markers that differentiation reads: `watch`, `watch_memory` and `no_grad`.

use seedance_ir::{Module, Op};
use smallvec::smallvec;

/// To be run once no gradient is left.
pub(super) fn remove(module: &mut Module) {
    let is_marker = |op| matches!(op, Op::Watch(_) | Op::WatchMemory(_) | Op::NoGrad);
    super::expand_all(module, is_marker, |builder, inst| {
        let marked = builder.function.args(inst)[0];
        let is_pointer = matches!(builder.function[inst].op, Op::WatchMemory(_));
        smallvec![if is_pointer { builder.load(marked) } else { marked }]
    });
}
