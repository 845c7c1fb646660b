//! Lowers `mask_if` to a select, and `mask_store` to a store for each lane, under a branch.
//!
//! Writing back the old value of a false lane would undo what another invocation stored there meanwhile.

use seedance_ir::{Builder, Module, Op, Value, Values};
use smallvec::smallvec;

pub(super) fn lower(module: &mut Module) {
    super::expand_all(
        module,
        |op| matches!(op, Op::MaskIf | Op::MaskStore),
        |builder, inst| {
            let &[condition, new, target] = builder.function.args(inst) else { unreachable!("three arguments") };
            if builder.function[inst].op == Op::MaskIf {
                return smallvec![builder.select(condition, new, target)];
            }
            store_lanes(builder, condition, new, target);
            Values::new()
        },
    );
}

fn store_lanes(builder: &mut Builder<'_>, condition: Value, new: Value, pointer: Value) {
    let shape = builder.numeric_of(condition);
    if shape.is_scalar() {
        return builder.when(condition, |builder| builder.store(pointer, new));
    }
    for lane in 0..shape.rows.into() {
        let chosen = builder.extract(condition, lane);
        builder.when(chosen, |builder| {
            let index = builder.index(lane);
            let (place, value) = (builder.access(pointer, &[index]), builder.extract(new, lane));
            builder.store(place, value);
        });
    }
}
