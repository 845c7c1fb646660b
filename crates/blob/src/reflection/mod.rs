//! What the host has to know about one shader stage.

mod binding;
mod initial;
mod types;
mod variable;

pub use binding::{Access, Binding, DescriptorType, Image, ImageDimension};
pub use initial::InitialValue;
pub use types::{BaseType, Dimension, Member, Size, Struct, Type};
pub use variable::{Interpolation, Sampling, Variable};

use crate::error::ensure;
use crate::named::named_enum;
use crate::wire::{self, record};
use crate::{ReadError, Scalar, Stage, Value};

/// The interface of one shader stage: everything that its SPIR-V module declares, and nothing else.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Reflection {
    /// The stage.
    pub stage: Stage,
    /// The name to give in `VkPipelineShaderStageCreateInfo`.
    pub entry_point: String,
    /// The local size of a compute, task or mesh shader.
    pub workgroup_size: Option<[Size; 3]>,
    /// The descriptors, by set and binding. Declarations that alias one binding are listed each.
    pub bindings: Vec<Binding>,
    /// The push-constant block.
    pub push_constants: Option<Struct>,
    /// The block that a shader for rays reads from its entry in the shader binding table.
    pub shader_record: Option<Struct>,
    /// The inputs that have a location, in its order.
    pub inputs: Vec<Variable>,
    /// The outputs that have a location, in its order.
    pub outputs: Vec<Variable>,
    /// The built-in inputs by their SPIR-V names, such as `FragCoord`, sorted.
    pub built_in_inputs: Vec<String>,
    /// The built-in outputs by their SPIR-V names, such as `Position`, sorted.
    pub built_in_outputs: Vec<String>,
    /// The specialization constants, by id.
    pub specialization_constants: Vec<SpecializationConstant>,
    /// What [`BaseType::Struct`] refers to: each struct once for each layout it has, after the structs in it.
    pub structs: Vec<Struct>,
    /// The blocks that are reached through buffer references. The alignment of each is its `buffer_reference_align`.
    pub referenced_blocks: Vec<Struct>,
    /// What [`InitialValue::Composite`] refers to: the values of an array's elements or of a struct's members.
    pub composites: Vec<Vec<InitialValue>>,
    /// What the device has to support.
    pub requirements: Requirements,
}

record!(Reflection {
    stage: Stage, entry_point: String;
    workgroup_size, bindings, push_constants, inputs, outputs, built_in_inputs, built_in_outputs,
    specialization_constants, structs, composites, requirements, shader_record, referenced_blocks,
});

/// A constant that the host may set when it creates a pipeline.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SpecializationConstant {
    /// The `constant_id`.
    pub id: u32,
    /// A workgroup size that has only a `local_size_x_id` has no name.
    pub name: Option<String>,
    /// The type.
    pub ty: Scalar,
    /// The value unless the host sets one.
    pub default: Value,
}

record!(SpecializationConstant { id: u32, ty: Scalar, default: Value; name });

named_enum! {
    /// A version of Vulkan.
    #[derive(Default)]
    pub enum VulkanVersion as "VK_API_VERSION": u32 {
        #[default]
        V1_0 = (0x40_0000, "1.0"),
        V1_1 = (0x40_1000, "1.1"),
        V1_2 = (0x40_2000, "1.2"),
        V1_3 = (0x40_3000, "1.3"),
        V1_4 = (0x40_4000, "1.4"),
    }
}

/// What a device needs to run a stage, by Vulkan's names. Each list is sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Requirements {
    /// The first version of Vulkan that takes the module's version of SPIR-V.
    pub vulkan: VulkanVersion,
    /// The features to enable, such as `shaderFloat64`.
    pub features: Vec<String>,
    /// The device extensions to enable, without those that are part of [`vulkan`](Self::vulkan).
    pub extensions: Vec<String>,
    /// The bits needed in `subgroupSupportedOperations`, such as `VK_SUBGROUP_FEATURE_VOTE_BIT`.
    pub subgroup_operations: Vec<String>,
}

record!(Requirements { ; vulkan, features, extensions, subgroup_operations });

impl Reflection {
    /// The binding whose variable or block is called `name`.
    pub fn binding(&self, name: &str) -> Option<&Binding> {
        self.bindings.iter().find(|binding| binding.name == name || binding.is_block(name))
    }

    /// The stored form, without a checksum.
    #[doc(hidden)]
    pub fn to_bytes(&self) -> Vec<u8> {
        wire::encode(self)
    }

    /// Reads [`to_bytes`](Self::to_bytes). Every index in the result is in range, and nothing contains itself.
    #[doc(hidden)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReadError> {
        let reflection: Self = wire::decode(bytes)?;
        ensure(reflection.is_well_founded(), "a type or a value refers to one that is not before it")?;
        Ok(reflection)
    }

    fn is_well_founded(&self) -> bool {
        let (structs, composites) = (self.structs.len(), self.composites.len());
        let members_fit = |definition: &Struct, structs| {
            definition.members.iter().all(|member| {
                member.ty.refers_below(structs, self.referenced_blocks.len())
                    && member.initial_value.iter().all(|it| it.refers_below(composites))
            })
        };
        let mut blocks = self
            .bindings
            .iter()
            .flat_map(|binding| &binding.block)
            .chain(&self.push_constants)
            .chain(&self.shader_record)
            .chain(&self.referenced_blocks);
        blocks.all(|block| members_fit(block, structs))
            && self.structs.iter().enumerate().all(|(index, definition)| members_fit(definition, index))
            && self
                .inputs
                .iter()
                .chain(&self.outputs)
                .all(|variable| variable.ty.refers_below(structs, self.referenced_blocks.len()))
            && self.composites.iter().enumerate().all(|(index, parts)| parts.iter().all(|it| it.refers_below(index)))
    }
}
