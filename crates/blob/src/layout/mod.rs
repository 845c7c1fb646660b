//! The layout that all stages and variants of a pipeline share.

mod builder;
mod error;

pub use builder::LayoutBuilder;
pub use error::{Conflict, ConflictKind, Declaration, LayoutError};

use crate::wire::record;
use crate::{DescriptorType, Scalar, Stages};

/// Descriptor sets, push-constant ranges and vertex inputs that suit every variant of a pipeline.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PipelineLayout {
    /// The sets that have bindings, by number.
    pub sets: Vec<DescriptorSet>,
    /// By offset. They neither overlap nor share a stage, so each is pushed with its own stages in one call.
    pub push_constants: Vec<PushConstantRange>,
    /// The attributes that any variant reads, by location.
    pub vertex_inputs: Vec<VertexInput>,
}

record!(PipelineLayout { ; sets, push_constants, vertex_inputs });

/// The bindings of one descriptor set.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct DescriptorSet {
    /// The set's number.
    pub set: u32,
    /// By number, which is also the order of their dynamic offsets.
    pub bindings: Vec<LayoutBinding>,
}

record!(DescriptorSet { set: u32; bindings });

/// A `VkDescriptorSetLayoutBinding`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct LayoutBinding {
    /// The name of its first declaration.
    pub name: String,
    /// The binding's number.
    pub binding: u32,
    /// The type, which is dynamic if that was asked for.
    pub descriptor_type: DescriptorType,
    /// The stages that declare it.
    pub stages: Stages,
    /// The length of its longest declaration that has one.
    pub count: u32,
    /// Whether it is declared as a runtime array, so that the host chooses a count of at least `count`.
    pub runtime_sized: bool,
}

record!(LayoutBinding {
    name: String, binding: u32, descriptor_type: DescriptorType, stages: Stages;
    count = 1, runtime_sized,
});

/// A `VkPushConstantRange`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PushConstantRange {
    /// The stages that read it.
    pub stages: Stages,
    /// In bytes, a multiple of 4.
    pub offset: u32,
    /// In bytes, a multiple of 4 and not zero.
    pub size: u32,
}

record!(PushConstantRange { stages: Stages, offset: u32, size: u32; });

/// One vertex attribute. A matrix has one for each column, and an array for each element.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct VertexInput {
    /// The name of the first variable declared there.
    pub name: String,
    /// The location. Three or four 64-bit components take the next one too.
    pub location: u32,
    /// The type of a component.
    pub scalar: Scalar,
    /// One to four.
    pub components: u8,
}

record!(VertexInput { name: String, location: u32, scalar: Scalar, components: u8; });

impl VertexInput {
    /// The `VkFormat` that holds exactly this type, such as `R32G32B32_SFLOAT`. Narrower formats of the same kind
    /// serve too.
    pub fn vulkan_format(&self) -> i32 {
        let unsigned = match self.scalar.size() {
            1 => [13, 20, 27, 41],
            2 => [74, 81, 88, 95],
            4 => [98, 101, 104, 107],
            _ => [110, 113, 116, 119],
        };
        // Each UINT format is followed by its SINT and SFLOAT.
        let kind = match self.scalar {
            Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => 1,
            Scalar::F16 | Scalar::F32 | Scalar::F64 => 2,
            _ => 0,
        };
        unsigned[usize::from(self.components.clamp(1, 4)) - 1] + kind
    }
}

/// A device limit of which a layout needs more than Vulkan 1.0 guarantees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct RaisedLimit {
    /// The member of `VkPhysicalDeviceLimits`.
    pub name: &'static str,
    /// What the layout needs.
    pub needed: u64,
    /// What every device has.
    pub guaranteed: u64,
}

impl PipelineLayout {
    /// How many set layouts `VkPipelineLayoutCreateInfo` takes, with the empty ones between the others.
    pub fn set_count(&self) -> u32 {
        self.sets.last().map_or(0, |last| last.set.saturating_add(1))
    }

    /// The bindings of set number `set`, which may be none.
    pub fn bindings(&self, set: u32) -> &[LayoutBinding] {
        self.sets.binary_search_by_key(&set, |it| it.set).map_or(&[], |index| &self.sets[index].bindings)
    }

    /// How many descriptors have type `ty`, in all sets.
    pub fn descriptor_count(&self, ty: DescriptorType) -> u64 {
        let bindings = self.sets.iter().flat_map(|set| &set.bindings);
        bindings.filter(|binding| binding.descriptor_type == ty).map(|binding| u64::from(binding.count)).sum()
    }

    /// Where the layout needs more sets, dynamic buffers, push constants or vertex attributes than every device has.
    pub fn raised_limits(&self) -> Vec<RaisedLimit> {
        let pushed = self.push_constants.last().map_or(0, |last| u64::from(last.offset) + u64::from(last.size));
        let attributes = self.vertex_inputs.last().map_or(0, |last| u64::from(last.location) + 1);
        let limits = [
            ("maxBoundDescriptorSets", self.set_count().into(), 4),
            ("maxDescriptorSetUniformBuffersDynamic", self.descriptor_count(DescriptorType::UniformBufferDynamic), 8),
            ("maxDescriptorSetStorageBuffersDynamic", self.descriptor_count(DescriptorType::StorageBufferDynamic), 4),
            ("maxPushConstantsSize", pushed, 128),
            ("maxVertexInputAttributes", attributes, 16),
        ];
        let limits = limits.map(|(name, needed, guaranteed)| RaisedLimit { name, needed, guaranteed });
        limits.into_iter().filter(|limit| limit.needed > limit.guaranteed).collect()
    }

    /// What the driver sees of the layout.
    pub(crate) fn without_names(&self) -> Self {
        let mut layout = self.clone();
        layout.sets.iter_mut().flat_map(|set| &mut set.bindings).for_each(|binding| binding.name.clear());
        layout.vertex_inputs.iter_mut().for_each(|input| input.name.clear());
        layout
    }
}
