//! The indices that lead from a variable or a global to a part of it, and how to follow them through a value.

use seedance_ir::{Builder, Function, Module, Op, Type, Value, Values};

/// The indices from the root of `pointer` to it.
#[inline]
pub fn to(function: &Function, mut pointer: Value) -> Values {
    let mut path = Values::new();
    while let Some(access) = function.producer(pointer).filter(|&inst| function[inst].op == Op::Access) {
        path.insert_from_slice(0, &function.args(access)[1..]);
        pointer = function.args(access)[0];
    }
    path
}

/// The type that `pointer` points at.
pub fn pointee(module: &Module, function: &Function, pointer: Value) -> Type {
    module.types.as_pointer(module.type_of(function, pointer)).expect("a pointer").1
}

/// The part of `ty` that `index` names, if it is a constant in range.
pub fn fixed_index(module: &Module, ty: Type, index: Value) -> Option<u32> {
    let index = u32::try_from(module.integer_of(index)?).ok()?;
    (index < module.types.part_count(ty)?).then_some(index)
}

/// Whether [`read`] and [`replace`] can follow `path`. Only a vector value can be indexed dynamically.
pub fn suits_values(module: &Module, whole: Type, path: &[Value]) -> bool {
    let step = |ty: Type, &index: &Value| {
        let is_vector = ty.as_numeric().is_some_and(|numeric| numeric.is_vector());
        module.types.part(ty, if is_vector { 0 } else { fixed_index(module, ty, index)? })
    };
    path.iter().try_fold(whole, step).is_some()
}

/// The part of `whole` at `path`.
pub fn read(builder: &mut Builder<'_>, whole: Value, path: &[Value]) -> Value {
    path.iter().fold(whole, |composite, &index| {
        let ty = builder.type_of(composite);
        match fixed_index(builder.module, ty, index) {
            Some(index) => builder.extract(composite, index),
            None => {
                builder.value(Op::ExtractDynamic, &[composite, index], builder.numeric_of(composite).component().into())
            }
        }
    })
}

/// `whole` with `part` at `path`.
pub fn replace(builder: &mut Builder<'_>, whole: Value, path: &[Value], part: Value) -> Value {
    let Some((&index, rest)) = path.split_first() else { return part };
    let ty = builder.type_of(whole);
    match fixed_index(builder.module, ty, index) {
        Some(index) if rest.is_empty() => builder.insert(whole, index, part),
        Some(index) => {
            let old = builder.extract(whole, index);
            let new = replace(builder, old, rest, part);
            builder.insert(whole, index, new)
        }
        None => builder.value(Op::InsertDynamic, &[whole, part, index], ty),
    }
}
