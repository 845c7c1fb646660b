//! naga has no way to change a part of a value, to shuffle two vectors, or to select anything larger than a vector.

use seedance_ir::{Builder, Op, Terminator, Type, Value, Values};

/// The result of `op` by other means, if it needs any.
pub(super) fn expand(builder: &mut Builder<'_>, op: Op, args: &[Value]) -> Option<Value> {
    match (op, args) {
        (Op::Insert(index), &[whole, part]) => Some(insert(builder, whole, index, part)),
        (Op::InsertDynamic, &[whole, part, index]) => Some(insert_in_memory(builder, whole, index, part)),
        (Op::Shuffle(lanes), &[first, second]) => {
            let vector = builder.numeric_of(first);
            let lane = |&lane: &u8| match lane.checked_sub(vector.rows) {
                Some(lane) => builder.extract(second, lane.into()),
                None => builder.extract(first, lane.into()),
            };
            let parts: Values = lanes.iter().map(lane).collect();
            Some(builder.construct(Type::vector(vector.scalar, lanes.len() as u8), &parts))
        }
        (Op::Select, &[condition, if_true, if_false]) => {
            let is_small = builder.type_of(if_true).as_numeric().is_some_and(|numeric| !numeric.is_matrix());
            (!is_small).then(|| branch(builder, condition, [if_true, if_false]))
        }
        _ => None,
    }
}

fn insert(builder: &mut Builder<'_>, whole: Value, index: u32, part: Value) -> Value {
    let (ty, types) = (builder.type_of(whole), &builder.module.types);
    let Some(count) = types.part_count(ty).filter(|_| types.as_array(ty).is_none()) else {
        let index = builder.index(index);
        return insert_in_memory(builder, whole, index, part);
    };
    let parts: Values = (0..count).map(|at| if at == index { part } else { builder.extract(whole, at) }).collect();
    builder.construct(ty, &parts)
}

fn insert_in_memory(builder: &mut Builder<'_>, whole: Value, index: Value, part: Value) -> Value {
    let copy = builder.variable(None, builder.type_of(whole));
    builder.store(copy, whole);
    let place = builder.access(copy, &[index]);
    builder.store(place, part);
    builder.load(copy)
}

fn branch(builder: &mut Builder<'_>, condition: Value, values: [Value; 2]) -> Value {
    let [then, otherwise] = values.map(|value| {
        let block = builder.function.add_block();
        builder.within(block, |builder| builder.exit(Terminator::Yield, &[value]));
        block
    });
    let inst = builder.push(Op::If { then, otherwise }, &[condition], &[builder.type_of(values[0])]);
    builder.function.result(inst)
}
