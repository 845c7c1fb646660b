//! What a device needs to run a module: what its capabilities and extensions ask for, and the features that Vulkan's
//! rules tie to what a stage does.

pub(super) mod operations;
mod tables;

use std::collections::BTreeSet;

use seedance_blob::{Access, Binding, DescriptorType, Reflection, Requirements, Stage, VulkanVersion};
use seedance_ir::{AtomicOp, Module, Packing, Scalar, Space};
use spirv::ExecutionMode;

use super::binding::descriptor_type;
use super::declared::Declared;
use super::usage::Usage;

pub(super) fn of(module: &Module, declared: &Declared, usage: &Usage, reflection: &Reflection) -> Requirements {
    let vulkan = tables::vulkan_version(declared.version);
    let mut features = BTreeSet::new();
    let mut add = |feature: Option<&str>| features.extend(feature.map(str::to_owned));
    for &capability in &declared.capabilities {
        add(operations::nvidia_feature(capability, &module.entry.modes).or(tables::feature(capability, vulkan)));
    }
    add(declared.modes.contains(&ExecutionMode::LocalSizeId).then_some("maintenance4"));
    add(reflection.outputs.iter().any(|output| output.index == Some(1)).then_some("dualSrcBlend"));
    add(declared.extensions.iter().any(|name| name == "SPV_KHR_opacity_micromap").then_some("micromap"));
    add((reflection.stage == Stage::Task).then_some("taskShader"));
    module.entry.modes.iter().for_each(|&mode| add(operations::mode_feature(mode)));
    usage.features.iter().for_each(|&feature| add(Some(feature)));
    for binding in &reflection.bindings {
        add((binding.descriptor_type == DescriptorType::AccelerationStructure).then_some("accelerationStructure"));
        storage_features(binding, reflection.stage, vulkan).into_iter().for_each(&mut add);
    }
    for (_, global) in module.globals.iter().filter(|&(id, _)| usage.is_emitted(id)) {
        add(packing_feature(global.space, global.packing));
        add(operations::global_feature(global));
    }
    for &(space, array) in usage.dynamically_indexed.iter().filter(|(_, ty)| module.types.as_array(*ty).is_some()) {
        add(dynamic_indexing_feature(descriptor_type(&module.types, space, array)));
    }
    features.extend(usage.atomics.iter().filter_map(|&(space, scalar, op)| atomic_feature(space, scalar, op)));

    let mut extensions: BTreeSet<_> = declared.extensions.iter().map(|name| tables::extension(name)).collect();
    extensions.extend(features.iter().filter_map(|feature| tables::extension_of(feature)).map(str::to_owned));
    extensions.retain(|extension| tables::promoted_to(extension).is_none_or(|core| core > vulkan));
    let operations = declared.capabilities.iter().filter_map(|&capability| tables::subgroup_operation(capability));

    let mut requirements = Requirements::default();
    requirements.vulkan = vulkan;
    requirements.features = features.into_iter().collect();
    requirements.extensions = extensions.into_iter().collect();
    requirements.subgroup_operations = operations.map(|name| format!("VK_SUBGROUP_FEATURE_{name}_BIT")).collect();
    requirements.subgroup_operations.sort();
    requirements
}

/// These follow from how a resource is declared, whether or not the code touches it.
fn storage_features(binding: &Binding, stage: Stage, vulkan: VulkanVersion) -> [Option<&'static str>; 3] {
    let reads = matches!(binding.access, Access::Read | Access::ReadWrite);
    let writes = matches!(binding.access, Access::Write | Access::ReadWrite);
    let stores = match stage {
        Stage::Fragment => Some("fragmentStoresAndAtomics"),
        Stage::Vertex | Stage::TessControl | Stage::TessEvaluation | Stage::Geometry => {
            Some("vertexPipelineStoresAndAtomics")
        }
        _ => None,
    };
    let formatless = vulkan < VulkanVersion::V1_3
        && matches!(binding.descriptor_type, DescriptorType::StorageImage | DescriptorType::StorageTexelBuffer)
        && binding.image.as_ref().is_some_and(|image| image.format.is_none());
    [
        stores.filter(|_| writes),
        (formatless && reads).then_some("shaderStorageImageReadWithoutFormat"),
        (formatless && writes).then_some("shaderStorageImageWriteWithoutFormat"),
    ]
}

fn packing_feature(space: Space, packing: Option<Packing>) -> Option<&'static str> {
    match (space, packing?) {
        (Space::Shared, Packing::Scalar) => Some("workgroupMemoryExplicitLayoutScalarBlockLayout"),
        (_, Packing::Scalar) => Some("scalarBlockLayout"),
        (Space::Uniform, Packing::Std430) => Some("uniformBufferStandardLayout"),
        _ => None,
    }
}

fn dynamic_indexing_feature(descriptor: DescriptorType) -> Option<&'static str> {
    Some(match descriptor {
        DescriptorType::AccelerationStructure => return None,
        DescriptorType::UniformBuffer => "shaderUniformBufferArrayDynamicIndexing",
        DescriptorType::StorageBuffer => "shaderStorageBufferArrayDynamicIndexing",
        DescriptorType::StorageImage => "shaderStorageImageArrayDynamicIndexing",
        DescriptorType::UniformTexelBuffer => "shaderUniformTexelBufferArrayDynamicIndexing",
        DescriptorType::StorageTexelBuffer => "shaderStorageTexelBufferArrayDynamicIndexing",
        DescriptorType::InputAttachment => "shaderInputAttachmentArrayDynamicIndexing",
        _ => "shaderSampledImageArrayDynamicIndexing",
    })
}

/// A capability names an atomic's type, but the feature depends on the memory too.
fn atomic_feature(space: Space, scalar: Scalar, op: AtomicOp) -> Option<String> {
    let memory = match space {
        Space::Shared => "Shared",
        Space::Texel => "Image",
        _ => "Buffer",
    };
    let operation = match op {
        AtomicOp::Add => "AtomicAdd",
        AtomicOp::Min | AtomicOp::Max => "AtomicMinMax",
        _ => "Atomics",
    };
    match scalar {
        Scalar::I64 | Scalar::U64 => Some(format!("shader{memory}Int64Atomics")),
        _ => scalar.is_float().then(|| format!("shader{memory}Float{}{operation}", 8 * scalar.bytes())),
    }
}
