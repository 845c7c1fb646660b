//! Turns a cheap `if` into straight code, with an [`Op::MaskIf`] for each result.
//!
//! Both arms must yield scalars or vectors and hold only what may run where it would not have. That includes a load
//! from a fixed place in an input, a uniform or a push constant; a branch may be guarding any other load.
//! `[[flatten]]` raises the limit on their cost, and `[[branch]]` keeps the `if`.

use seedance_ir::{Block, Builder, Effects, Function, Inst, InstFlags, Module, Op, Space, Terminator, Value, Values};

use crate::support::{ValueMap, append, path, rebuild};
use crate::{Goal, cost};

/// The most time that the arms may take together, for each goal, and where the source asks for flattening.
const CHEAP: u32 = 12;
const CHEAP_FOR_SIZE: u32 = 32;
const REQUESTED: u32 = 1024;

/// Returns whether it flattened any.
pub(crate) fn branches(module: &mut Module, function: &mut Function, goal: Goal) -> bool {
    let (mut map, mut changed) = (ValueMap::default(), false);
    rebuild(module, function, |builder, inst| match builder.function[inst].op {
        Op::If { then, otherwise } if is_cheap(builder, inst, [then, otherwise], goal) => {
            let [new, old] = [then, otherwise].map(|arm| splice(builder, arm));
            let (condition, results) =
                (builder.function.args(inst)[0], Values::from_slice(builder.function.results(inst)));
            for (position, result) in results.into_iter().enumerate() {
                let args = [condition, new[position], old[position]].map(|arg| map.resolve(arg));
                let flags = |&value: &Value| builder.function.producer(value).map(|it| builder.function[it].flags);
                let choices = args[1..].iter().map(|choice| flags(choice).unwrap_or_default());
                builder.flags = choices.fold(InstFlags::RELAXED, InstFlags::intersection);
                map.insert(result, builder.value(Op::MaskIf, &args, builder.type_of(result)));
            }
            changed = true;
        }
        _ => append(builder, inst),
    });
    map.apply_everywhere(function);
    changed
}

/// Appends the code of `arm`, and returns what it yields.
fn splice(builder: &mut Builder<'_>, arm: Block) -> Values {
    let mut code = std::mem::take(&mut builder.function[arm].insts);
    let exit = code.pop().expect("a yield");
    builder.function[builder.block].insts.append(&mut code);
    Values::from_slice(builder.function.args(exit))
}

fn is_cheap(builder: &Builder<'_>, region: Inst, arms: [Block; 2], goal: Goal) -> bool {
    let function = &*builder.function;
    let limit = match (function[region].flags, goal) {
        (flags, _) if flags.contains(InstFlags::KEEP_BRANCHES) => return false,
        (flags, _) if flags.contains(InstFlags::STRAIGHTEN) => REQUESTED,
        (_, Goal::Speed) => CHEAP,
        (_, Goal::Size) => CHEAP_FOR_SIZE,
    };
    let can_select = |&result: &Value| builder.type_of(result).as_numeric().is_some_and(|ty| !ty.is_matrix());
    let mut time = 0;
    function.results(region).iter().all(can_select)
        && arms.iter().flat_map(|&arm| &function[arm].insts).all(|&inst| {
            time += cost::time_of(function, inst);
            time <= limit && can_speculate(builder, inst)
        })
}

fn can_speculate(builder: &Builder<'_>, inst: Inst) -> bool {
    let function = &*builder.function;
    match function[inst].op {
        Op::Exit(terminator) => terminator == Terminator::Yield,
        _ if function[inst].flags.contains(InstFlags::VOLATILE) => false,
        Op::Access => is_always_readable(builder.module, function, function.result(inst)),
        Op::Load => is_always_readable(builder.module, function, function.args(inst)[0]),
        _ => function.effects(inst).contains(Effects::SPECULATABLE),
    }
}

pub(crate) fn is_always_readable(module: &Module, function: &Function, pointer: Value) -> bool {
    let Some(global) = function.root(pointer).as_global().map(|global| &module.globals[global]) else { return false };
    let is_present = match global.space {
        Space::PushConstant | Space::Private => true,
        // An array of blocks may be only partly bound, and a patch may have fewer vertices than its array.
        Space::Uniform | Space::Input => module.types.as_array(global.ty()).is_none(),
        _ => false,
    };
    let step = |ty, &index| module.types.part(ty, path::fixed_index(module, ty, index)?);
    is_present && path::to(function, pointer).iter().try_fold(global.ty(), step).is_some()
}
