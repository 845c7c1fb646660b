//! Removes what only earlier stages needed.

use seedance_ir::{Function, Op};

use crate::support::{ValueMap, retain_insts};

/// Replaces each [`Op::Tag`] by its argument, so that passes see through it.
pub(crate) fn remove_tags(function: &mut Function) {
    let mut map = ValueMap::default();
    for inst in function.all_insts() {
        if let Op::Tag { .. } = function[inst].op {
            map.insert(function.result(inst), function.args(inst)[0]);
        }
    }
    if !map.is_empty() {
        map.apply_everywhere(function);
        retain_insts(function, &mut |function, inst| !matches!(function[inst].op, Op::Tag { .. }));
    }
}

/// Turns each [`Op::MaskIf`] into an [`Op::Select`].
pub(crate) fn lower_masks(function: &mut Function) {
    for inst in function.all_insts() {
        if function[inst].op == Op::MaskIf {
            function[inst].op = Op::Select;
        }
    }
}
