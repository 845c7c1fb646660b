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

/// The builder's flags are those of the access to memory, and go to nothing else.
fn store_lanes(builder: &mut Builder<'_>, condition: Value, new: Value, pointer: Value) {
    let (shape, flags) = (builder.numeric_of(condition), std::mem::take(&mut builder.flags));
    for lane in 0..shape.rows.into() {
        let (chosen, value, path) = match shape.is_scalar() {
            true => (condition, new, None),
            false => (builder.extract(condition, lane), builder.extract(new, lane), Some(builder.index(lane))),
        };
        builder.when(chosen, |builder| {
            let place = builder.access(pointer, path.as_slice());
            let store = builder.push(Op::Store, &[place, value], &[]);
            builder.function[store].flags = flags;
        });
    }
}
