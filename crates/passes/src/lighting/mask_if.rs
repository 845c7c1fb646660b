//! Lowers `mask_if` to a select, and `mask_store` to a store for each lane, under a branch.
//!
//! Writing back the old value of a false lane would undo what another invocation stored there meanwhile.

use seedance_ir::{ArrayLength, Builder, Module, Op, Scalar, Type, Types, Value, Values};
use smallvec::smallvec;

/// A composite with more parts than this, at all depths, is not selected part by part.
const MOST_PARTS: u32 = 64;

pub(super) fn lower(module: &mut Module) {
    super::expand_all(
        module,
        |op| matches!(op, Op::MaskIf | Op::MaskStore),
        |builder, inst| {
            let &[condition, new, target] = builder.function.args(inst) else { unreachable!("three arguments") };
            if builder.function[inst].op == Op::MaskIf {
                return smallvec![select(builder, condition, new, target)];
            }
            store_lanes(builder, condition, new, target);
            Values::new()
        },
    );
}

/// Before SPIR-V 1.4 only scalars and vectors can be selected without a branch.
fn select(builder: &mut Builder<'_>, condition: Value, new: Value, old: Value) -> Value {
    let ty = builder.type_of(new);
    if is_plain(ty) {
        return builder.select(condition, new, old);
    }
    if room_after(&builder.module.types, ty, MOST_PARTS).is_some() {
        return builder.map_parts(ty, &[new, old], |builder, parts| select(builder, condition, parts[0], parts[1]));
    }
    let pair = builder.module.types.array(ty, ArrayLength::Fixed(2));
    let (table, both) = (builder.variable(None, pair), builder.construct(pair, &[old, new]));
    builder.store(table, both);
    let index = builder.convert(condition, Scalar::I32);
    let chosen = builder.access(table, &[index]);
    builder.load(chosen)
}

fn is_plain(ty: Type) -> bool {
    ty.as_numeric().is_some_and(|numeric| !numeric.is_matrix())
}

/// What is left of `room` after the parts of `ty`, if they are known and fit.
fn room_after(types: &Types, ty: Type, room: u32) -> Option<u32> {
    let count = if is_plain(ty) { 0 } else { types.part_count(ty)? };
    (0..count).try_fold(room, |room, index| room_after(types, types.part(ty, index)?, room.checked_sub(1)?))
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
