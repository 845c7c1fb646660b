//! Takes images and samplers out of functions' parameters, by a copy of the function for each that it is called with.
//!
//! In naga the type of an image says how it is used, and an array of descriptors cannot be passed at all. Afterwards
//! every handle is reached from its global within one function, and only indices are passed.

use rustc_hash::{FxHashMap, FxHashSet};
use seedance_ir::{Builder, Contents, Function, FunctionId, Module, Op, Space, Type, Value, Values};
use seedance_passes::support::Copier;

/// How a copy gets what was an argument.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Recipe {
    Passed(Type),
    /// A global, or a constant index.
    Known(Value),
    Made(Op, Vec<Recipe>, Type),
}

pub(super) fn specialize(module: &mut Module) {
    let mut copies = FxHashMap::<(FunctionId, Vec<Recipe>), FunctionId>::default();
    let (mut pending, mut seen) = (vec![module.entry.function], FxHashSet::default());
    while let Some(id) = pending.pop() {
        module.edit(id, |module, function| {
            for inst in function.all_insts() {
                let Op::Call(mut callee) = function[inst].op else { continue };
                let mut passed = Values::new();
                let recipes: Vec<_> =
                    function.args(inst).iter().map(|&arg| Recipe::of(module, function, arg, &mut passed)).collect();
                if recipes.iter().any(|recipe| !matches!(recipe, Recipe::Passed(_))) {
                    let copy = copies.entry((callee, recipes));
                    callee = *copy.or_insert_with_key(|(original, recipes)| copy_for(module, *original, recipes));
                    function[inst].op = Op::Call(callee);
                    function.set_args(inst, &passed);
                }
                pending.extend(seen.insert(callee).then_some(callee));
            }
        });
    }
}

fn is_handle(module: &Module, ty: Type) -> bool {
    module.types.contents(ty).contains(Contents::OPAQUE)
        || matches!(module.types.as_pointer(ty), Some((Space::Handle, _)))
}

impl Recipe {
    /// Adds to `passed` what the call still has to pass.
    fn of(module: &Module, function: &Function, value: Value, passed: &mut Values) -> Self {
        let ty = module.type_of(function, value);
        if !is_handle(module, ty) {
            passed.push(value);
            return Self::Passed(ty);
        }
        let Some(inst) = function.producer(value) else { return Self::Known(value) };
        let parts = function.args(inst).iter().map(|&arg| match arg.as_constant() {
            Some(_) => Self::Known(arg),
            None => Self::of(module, function, arg, passed),
        });
        Self::Made(function[inst].op, parts.collect(), ty)
    }

    fn follow(&self, builder: &mut Builder<'_>) -> Value {
        match self {
            Self::Passed(ty) => builder.function.add_param(builder.block, *ty),
            Self::Known(value) => *value,
            Self::Made(op, parts, ty) => {
                let args: Values = parts.iter().map(|part| part.follow(builder)).collect();
                builder.value(*op, &args, *ty)
            }
        }
    }
}

fn copy_for(module: &mut Module, id: FunctionId, recipes: &[Recipe]) -> FunctionId {
    let original = &module.functions[id];
    let mut copy = Function::new(original.name, original.result_types.clone(), original.span);
    let body = copy.body();
    let mut builder = Builder::new(module, &mut copy, body);
    let args: Values = recipes.iter().map(|recipe| recipe.follow(&mut builder)).collect();

    let original = &module.functions[id];
    let mut copier = Copier::between(original, &mut copy);
    copier.map.insert_all(original.params(original.body()), &args);
    let insts: Vec<_> = original[original.body()].insts.iter().map(|&inst| copier.inst(inst)).collect();
    copy[body].insts.extend(insts);
    module.functions.push(copy)
}
