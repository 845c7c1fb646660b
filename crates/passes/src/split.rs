//! Splits aggregates into their parts, so that each part is optimised, or removed, on its own.
//!
//! A small struct or array that is a result or a parameter of a region becomes one for each number, vector or matrix
//! in it. A struct variable becomes one variable for each member, so that a dynamic index into one member does not
//! keep the others in memory. The aggregate is rebuilt where it was defined, for
//! [`simplify`](crate::simplify) to take apart again.

use rustc_hash::FxHashMap;
use seedance_ir::{Block, Builder, Function, Inst, Module, Op, Type, Value, Values};

use crate::promote::has_few_leaves;
use crate::support::{Structure, Target, ValueMap, append, rebuild};

/// Returns whether it split anything.
pub(crate) fn aggregates(module: &mut Module, function: &mut Function) -> bool {
    let structure = Structure::of(function);
    variables(module, function, &structure) | merged_values(module, function, &structure)
}

fn variables(module: &mut Module, function: &mut Function, structure: &Structure) -> bool {
    let mut members = FxHashMap::<Value, Values>::default();
    for &inst in &structure.insts {
        match function[inst].op {
            Op::Variable(_) => {
                let variable = function.result(inst);
                let ty = crate::support::path::pointee(module, function, variable);
                members.extend(module.types.as_struct(ty).map(|_| (variable, Values::new())));
            }
            _ if members.is_empty() => {}
            Op::Access | Op::Load | Op::Store if function[inst].flags.is_empty() => {}
            _ => function.args(inst).iter().for_each(|arg| drop(members.remove(arg))),
        }
    }
    if members.is_empty() {
        return false;
    }
    let mut map = ValueMap::default();
    rebuild(module, function, |builder, inst| {
        let args = Values::from_slice(builder.function.args(inst));
        match (builder.function[inst].op, args.first().and_then(|pointer| members.get(pointer))) {
            (Op::Variable(name), _) if members.contains_key(&builder.function.result(inst)) => {
                let variable = builder.function.result(inst);
                let types = part_types(builder.module, builder.pointee(variable).1);
                members.insert(variable, types.into_iter().map(|ty| builder.variable(name, ty)).collect());
            }
            (Op::Access, Some(members)) => {
                let member = builder.module.integer_of(args[1]).expect("a constant index into a struct");
                map.insert(builder.function.result(inst), builder.access(members[member as usize], &args[2..]));
            }
            (Op::Load, Some(members)) => {
                let parts: Values = members.iter().map(|&member| builder.load(member)).collect();
                map.insert(builder.function.result(inst), builder.construct(builder.pointee(args[0]).1, &parts));
            }
            (Op::Store, Some(members)) => members.iter().zip(0..).for_each(|(&member, index)| {
                let part = builder.extract(args[1], index);
                builder.store(member, part);
            }),
            _ => append(builder, inst),
        }
    });
    map.apply_everywhere(function);
    true
}

fn part_types(module: &Module, ty: Type) -> Vec<Type> {
    (0..module.types.part_count(ty).unwrap_or(0)).filter_map(|index| module.types.part(ty, index)).collect()
}

/// The positions of the values of `target` that are split.
fn to_split(module: &Module, function: &Function, target: Target) -> Vec<usize> {
    let is_aggregate = |ty: Type| module.types.is_aggregate(ty) && has_few_leaves(module, ty);
    let values = target.values(function);
    (0..values.len()).filter(|&position| is_aggregate(module.type_of(function, values[position]))).collect()
}

/// The parts are passed after all that was passed before. The aggregates are left for [`dead`](crate::dead).
fn merged_values(module: &mut Module, function: &mut Function, structure: &Structure) -> bool {
    let splits_any = |&region: &Inst| {
        let params = function.blocks_of(region).into_iter().map(Target::Params);
        params.chain([Target::Results(region)]).any(|target| !to_split(module, function, target).is_empty())
    };
    if !structure.regions.iter().any(splits_any) {
        return false;
    }
    let mut map = ValueMap::default();
    rebuild(module, function, |builder, inst| {
        let (op, blocks) = (builder.function[inst].op, builder.function.blocks_of(inst));
        match op {
            Op::Exit(_) => structure.target(inst).into_iter().for_each(|target| pass_leaves(builder, inst, 0, target)),
            Op::Loop { .. } => pass_leaves(builder, inst, 0, Target::Params(blocks[0])),
            Op::Switch(_) => pass_leaves(builder, inst, 1, Target::Params(blocks[0])),
            _ => {}
        }
        append(builder, inst);
        if op.is_region() {
            blocks.into_iter().for_each(|block| receive_params(builder, block, &mut map));
            receive_leaves(builder, Target::Results(inst), &mut map);
        }
    });
    map.apply_everywhere(function);
    true
}

fn pass_leaves(builder: &mut Builder<'_>, inst: Inst, skipped: usize, target: Target) {
    let mut leaves = Values::new();
    for position in to_split(builder.module, builder.function, target) {
        take_apart(builder, builder.function.args(inst)[skipped + position], &mut leaves);
    }
    builder.function.add_args(inst, leaves);
}

fn take_apart(builder: &mut Builder<'_>, value: Value, leaves: &mut Values) {
    let ty = builder.type_of(value);
    if !builder.module.types.is_aggregate(ty) {
        return leaves.push(value);
    }
    for index in 0..builder.module.types.part_count(ty).unwrap_or(0) {
        let part = builder.extract(value, index);
        take_apart(builder, part, leaves);
    }
}

fn receive_params(builder: &mut Builder<'_>, block: Block, map: &mut ValueMap) {
    let mut code = std::mem::take(&mut builder.function[block].insts);
    builder.within(block, |builder| receive_leaves(builder, Target::Params(block), map));
    builder.function[block].insts.append(&mut code);
}

fn receive_leaves(builder: &mut Builder<'_>, target: Target, map: &mut ValueMap) {
    for position in to_split(builder.module, builder.function, target) {
        let whole = target.values(builder.function)[position];
        map.insert(whole, put_together(builder, target, builder.type_of(whole)));
    }
}

fn put_together(builder: &mut Builder<'_>, target: Target, ty: Type) -> Value {
    match target {
        _ if builder.module.types.is_aggregate(ty) => {
            let types = part_types(builder.module, ty);
            let parts: Values = types.into_iter().map(|part| put_together(builder, target, part)).collect();
            builder.construct(ty, &parts)
        }
        Target::Results(region) => builder.function.add_result(region, ty),
        Target::Params(block) => builder.function.add_param(block, ty),
    }
}
