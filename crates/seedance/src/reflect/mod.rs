//! Describes an emitted module's interface.
//!
//! Names, types and tags come from the IR. What only the back end decides (capabilities, extensions, which
//! specialization constants it wrote) is read from the head of the SPIR-V, so the two cannot disagree.

mod binding;
mod declared;
mod requirements;
#[cfg(test)]
mod tests;
mod types;
mod usage;
mod variable;

use std::collections::BTreeMap;

use seedance_blob::{Reflection, Size, SpecializationConstant, Stage};
use seedance_ir::{self as ir, ConstantKind, Space};

use self::declared::Declared;
use self::types::Describer;
use self::usage::Usage;

/// The interface of `module`, which the back end emitted as `spirv`.
pub(crate) fn reflect(module: &ir::Module, spirv: &[u32]) -> Reflection {
    let (declared, usage) = (Declared::read(spirv), Usage::of(module));
    let mut describer = Describer::new(module);
    let mut reflection = Reflection::new(stage(module.entry.stage), module.names[module.entry.name].to_owned());
    if module.entry.stage.has_workgroups() {
        let declared = module.entry.workgroup_size.map(|sizes| sizes.map(|size| describer.size(size)));
        reflection.workgroup_size = declared.or(Some([Size::Fixed(1); 3]));
    }
    for (id, global) in module.globals.iter().filter(|&(id, _)| usage.is_emitted(id)) {
        match global.space {
            _ if global.is_in_heap() => {}
            Space::Handle if module.types.is_tile_image(global.ty()) => {}
            Space::Uniform | Space::Buffer | Space::Handle => {
                reflection.bindings.push(describer.binding(global, usage.is_used(id)));
            }
            Space::Device => _ = describer.referent_index(id),
            Space::PushConstant => reflection.push_constants = describer.block(global),
            Space::ShaderRecord => reflection.shader_record = describer.block(global),
            Space::Input => describer.variables(global, &mut reflection.inputs, &mut reflection.built_in_inputs),
            Space::Output => describer.variables(global, &mut reflection.outputs, &mut reflection.built_in_outputs),
            _ => {}
        }
    }
    reflection.specialization_constants = specialization_constants(module, &declared, &describer);
    reflection.referenced_blocks = describer.referenced_blocks();
    (reflection.structs, reflection.composites) = describer.into_tables();
    sort(&mut reflection);
    reflection.requirements = requirements::of(module, &declared, &usage, &reflection);
    reflection
}

pub(crate) fn stage(stage: ir::Stage) -> Stage {
    match stage {
        ir::Stage::Vertex => Stage::Vertex,
        ir::Stage::TessControl => Stage::TessControl,
        ir::Stage::TessEvaluation => Stage::TessEvaluation,
        ir::Stage::Geometry => Stage::Geometry,
        ir::Stage::Fragment => Stage::Fragment,
        ir::Stage::Compute => Stage::Compute,
        ir::Stage::Task => Stage::Task,
        ir::Stage::Mesh => Stage::Mesh,
        ir::Stage::RayGeneration => Stage::RayGeneration,
        ir::Stage::Intersection => Stage::Intersection,
        ir::Stage::AnyHit => Stage::AnyHit,
        ir::Stage::ClosestHit => Stage::ClosestHit,
        ir::Stage::Miss => Stage::Miss,
        ir::Stage::Callable => Stage::Callable,
    }
}

/// One for each id. A workgroup size may share its id with a named constant, which then speaks for both.
fn specialization_constants(
    module: &ir::Module,
    declared: &Declared,
    describer: &Describer<'_>,
) -> Vec<SpecializationConstant> {
    let mut by_id = BTreeMap::<u32, SpecializationConstant>::new();
    for constant in module.constants.handles() {
        if let ConstantKind::Specializable { id, name, default } = module.constants.kind(constant)
            && declared.specialization_ids.contains(&id)
            && by_id.get(&id).is_none_or(|known| known.name.is_none())
            && let [default] = describer.scalars(default)[..]
        {
            let mut described = SpecializationConstant::new(id, default.scalar(), default);
            described.name = describer.name(name);
            by_id.insert(id, described);
        }
    }
    by_id.into_values().collect()
}

fn sort(reflection: &mut Reflection) {
    reflection.bindings.sort_by_key(|binding| (binding.set, binding.binding));
    for variables in [&mut reflection.inputs, &mut reflection.outputs] {
        variables.sort_by_key(|variable| (variable.location, variable.component, variable.index));
    }
    for built_ins in [&mut reflection.built_in_inputs, &mut reflection.built_in_outputs] {
        built_ins.sort();
        built_ins.dedup();
    }
}
