//! The rules for the entry point, globals and constants.

use seedance_source::SideTable;

use super::typing::{Typing, is_data};
use super::{Checked, VerifyError, error_in, require};
use crate::eval::{self, lane};
use crate::intrinsic::Cooperative;
use crate::{
    Constant, ConstantKind, Contents, Function, Global, GlobalId, Mode, Module, Space, Type, Value, Values, text,
};

pub(super) fn check(module: &Module, mut used_globals: SideTable<GlobalId, bool>) -> Result<(), VerifyError> {
    entry_point(module).map_err(|rule| error_in(module, module.entry.function, None, rule))?;
    let at = |value: Value| move |rule| VerifyError { rule, place: text::describe_value(module, value) };
    for &kept in &module.kept {
        match kept.as_global() {
            Some(id) => used_globals[id] = true,
            None => {
                let is_specialized = kept.as_constant().is_some_and(|kept| module.constants.is_specialized(kept));
                require(is_specialized, "only globals and specialization constants are kept").map_err(at(kept))?;
            }
        }
    }
    for id in module.globals.handles().filter(|&id| used_globals[id]) {
        global(module, &module.globals[id]).map_err(at(id.into()))?;
    }
    module.constants.handles().try_for_each(|id| constant(module, id).map_err(at(id.into())))
}

fn entry_point(module: &Module) -> Checked {
    let function = &module.functions[module.entry.function];
    let is_plain = function.params(function.body()).is_empty() && function.result_types.is_empty();
    require(is_plain, "the entry point takes or returns something")?;
    let mut sides = module.entry.workgroup_size.into_iter().flatten();
    require(sides.all(|side| module.constants.ty(side) == Type::U32), "a workgroup size is not a u32")
}

fn global(module: &Module, global: &Global) -> Checked {
    let (space, contents) = (global.space, module.types.contents(global.ty()));
    require(!matches!(space, Space::Function | Space::Texel), "no global lives in this space")?;
    require(module.types.as_pointer(global.pointer_type()) == Some((space, global.ty())), "its pointer type is stale")?;
    require(!contents.contains(Contents::POINTER), "a global holds a pointer")?;
    let is_state = module.types.is_ray_state(global.ty());
    require(is_state == (space == Space::RayState), "ray queries and hit objects, and only they, are ray state")?;
    let is_handle = contents.contains(Contents::OPAQUE) && !is_state;
    require(is_handle == (space == Space::Handle), "handles, and only they, are opaque")?;
    let is_referent = module.types.as_array(global.ty()).is_some() && global.decorations.alignment.is_some();
    require(space != Space::Device || is_referent, "device memory is an array of blocks with an alignment")?;
    let is_laid_out =
        matches!(space, Space::Device | Space::Uniform | Space::Buffer | Space::PushConstant | Space::ShaderRecord)
            || (space == Space::TaskPayload && module.entry.modes.contains(&Mode::Nvidia));
    require(
        global.packing.is_some() == is_laid_out || space == Space::Shared,
        "what the host lays out, and only that, has a packing",
    )?;
    let takes = |value| space == Space::Private || (space == Space::Shared && module.constants.is_zero(value));
    let fits = |value| takes(value) && module.constants.ty(value) == global.ty();
    require(global.initializer.is_none_or(fits), "an initializer is for a private global of its type")
}

fn constant(module: &Module, constant: Constant) -> Checked {
    let Module { types, constants, .. } = module;
    let ty = constants.ty(constant);
    let scalar = ty.as_numeric().filter(|numeric| numeric.is_scalar()).map(|numeric| numeric.scalar);
    let is_default = |default| constants.ty(default) == ty && !constants.is_specialized(default);
    let is_well_formed = match constants.kind(constant) {
        ConstantKind::Scalar(bits) => scalar.is_some_and(|scalar| {
            let is_nan = scalar.is_float() && f64::from_bits(bits).is_nan();
            is_nan || lane::from_memory(lane::to_memory(bits, scalar), scalar) == bits
        }),
        ConstantKind::Composite(parts) => {
            types.part_count(ty).is_none_or(|count| count as usize == parts.len())
                && (0..).zip(parts).all(|(index, &part)| types.part(ty, index) == Some(constants.ty(part)))
        }
        ConstantKind::Zero => ty.as_numeric().is_none() && is_data(types, ty),
        ConstantKind::Specializable { default, .. } => scalar.is_some() && is_default(default),
        ConstantKind::Derived { op, args, default } => {
            let args: Values = args.iter().map(|&arg| arg.into()).collect();
            Typing { module, function: &Function::default() }.check(op, &args, &[ty])?;
            (eval::can_evaluate(op) || op == Cooperative::LengthNv.op())
                && ty.as_numeric().is_some()
                && is_default(default)
        }
    };
    require(is_well_formed, "the constant does not fit its type")
}
