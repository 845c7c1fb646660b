//! Replaces the lookups in a texture whose tag is set.
//!
//! A function that is passed such a texture is copied, once for each combination of settings among its parameters.

use rustc_hash::FxHashMap;
use seedance_ir::{Builder, Function, FunctionId, ImageAction, Module, Op, Space, Value};
use seedance_passes::support::append;

use super::{MAX_STEPS, Outcome, Setter, rewrite, too_large};

/// For each parameter, the position of the setting for the texture that it is given.
type Passed = Vec<Option<usize>>;

pub(super) fn replace(setter: &Setter<'_>, module: &mut Module) -> Outcome<()> {
    if !module.globals.values().any(|it| it.space == Space::Handle && setter.for_tag(it.decorations.tag).is_some()) {
        return Ok(());
    }
    let originals = module.functions.clone();
    let mut copies = FxHashMap::<(FunctionId, Passed), FunctionId>::default();
    let mut pending: Vec<_> = module.reachable_functions().into_iter().map(|id| (id, Passed::new())).collect();
    while let Some((id, passed)) = pending.pop() {
        let function = &module.functions[id];
        let params: FxHashMap<_, _> = function.params(function.body()).iter().copied().zip(passed).collect();
        let setting_of = |builder: &Builder<'_>, handle| match source_of(builder.function, handle) {
            source if source.as_local().is_some() => params.get(&source).copied().flatten(),
            source => {
                let global = &builder.module.globals[source.as_global()?];
                setter.for_tag(global.decorations.tag.filter(|_| global.space == Space::Handle))
            }
        };
        rewrite(module, id, |builder, inst| {
            append(builder, inst);
            let args = builder.function.args(inst);
            match builder.function[inst].op {
                Op::Image(op) if is_lookup(op.action) => {
                    let Some(at) = setting_of(builder, args[0]) else { return Ok(None) };
                    let old = builder.function.result(inst);
                    let new = setter.active[at].texel(builder.module, builder.type_of(old), builder.span)?;
                    return Ok(Some(setter.instead(builder, old, new.into())));
                }
                Op::Call(callee) => {
                    let is_pointer = |arg| builder.module.types.as_pointer(builder.type_of(arg)).is_some();
                    let passed: Passed =
                        args.iter().map(|&it| is_pointer(it).then(|| setting_of(builder, it))?).collect();
                    if copies.len() == MAX_STEPS {
                        return Err(too_large(builder.span));
                    }
                    if passed.iter().any(Option::is_some) {
                        let copy = copies.entry((callee, passed.clone())).or_insert_with(|| {
                            let copy = builder.module.functions.push(originals[callee].clone());
                            pending.push((copy, passed));
                            copy
                        });
                        builder.function[inst].op = Op::Call(*copy);
                    }
                }
                _ => {}
            }
            Ok(None)
        })?;
    }
    Ok(())
}

/// Whether it reads texels.
pub(crate) fn is_lookup(action: ImageAction) -> bool {
    use ImageAction::*;
    matches!(action, Sample | SampleProjected | Gather | Fetch | Read)
}

/// The global or the parameter that an image, or a pointer to one, comes from.
pub(crate) fn source_of(function: &Function, mut handle: Value) -> Value {
    let leads_on = |op| matches!(op, Op::Load | Op::Access | Op::CombineSampler | Op::TexelPointer);
    while let Some(inst) = function.producer(handle).filter(|&inst| leads_on(function[inst].op)) {
        handle = function.args(inst)[0];
    }
    handle
}
