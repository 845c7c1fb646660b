//! Descriptors as one stage declares them.

use crate::named::named_enum;
use crate::wire::record;
use crate::{Format, Scalar, Size, Struct};

/// A descriptor, or an array of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Binding {
    /// The variable's name, or for a block without an instance name the block's.
    pub name: String,
    /// The descriptor set.
    pub set: u32,
    /// The binding in the set.
    pub binding: u32,
    /// Never a dynamic type: a shader cannot tell that a buffer has a dynamic offset.
    pub descriptor_type: DescriptorType,
    /// How many descriptors: 1 unless it is an array.
    pub count: Size,
    /// What the declaration allows.
    pub access: Access,
    /// Whether the code refers to it. Vulkan needs a descriptor to be bound only if it does.
    pub used: bool,
    /// The contents of a uniform or storage buffer.
    pub block: Option<Struct>,
    /// The type of an image, a texel buffer or an input attachment.
    pub image: Option<Image>,
    /// Which of the subpass's input attachments it reads.
    pub input_attachment_index: Option<u32>,
    /// The semantic tag.
    pub tag: Option<String>,
}

record!(Binding {
    name: String, set: u32, binding: u32, descriptor_type: DescriptorType;
    count = Size::Fixed(1), access, used = true, block, image, input_attachment_index, tag,
});

impl Binding {
    pub(crate) fn is_block(&self, name: &str) -> bool {
        self.block.as_ref().is_some_and(|block| block.name == name)
    }
}

named_enum! {
    /// What a descriptor is.
    pub enum DescriptorType as "VkDescriptorType": i32 {
        Sampler = (0, "sampler"),
        CombinedImageSampler = (1, "combined_image_sampler"),
        SampledImage = (2, "sampled_image"),
        StorageImage = (3, "storage_image"),
        UniformTexelBuffer = (4, "uniform_texel_buffer"),
        StorageTexelBuffer = (5, "storage_texel_buffer"),
        UniformBuffer = (6, "uniform_buffer"),
        StorageBuffer = (7, "storage_buffer"),
        UniformBufferDynamic = (8, "uniform_buffer_dynamic"),
        StorageBufferDynamic = (9, "storage_buffer_dynamic"),
        InputAttachment = (10, "input_attachment"),
        AccelerationStructure = (1_000_150_000, "acceleration_structure"),
        AccelerationStructureNv = (1_000_165_000, "acceleration_structure_nv"),
    }
}

named_enum! {
    /// What a shader may do with the contents of a resource.
    #[derive(Default)]
    pub enum Access {
        /// Both `readonly` and `writeonly`: it can only ask for the size.
        None = (0, "none"),
        #[default]
        Read = (1, "read"),
        Write = (2, "write"),
        ReadWrite = (3, "read_write"),
    }
}

/// The image that a binding expects.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Image {
    /// The shape.
    pub dimension: ImageDimension,
    /// What the components of a texel are read as.
    pub scalar: Scalar,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it has several samples a texel.
    pub multisampled: bool,
    /// Whether its type is a shadow sampler, which needs a sampler that compares.
    pub shadow: bool,
    /// The format that a storage image declares.
    pub format: Option<Format>,
}

record!(Image { dimension: ImageDimension, scalar: Scalar; arrayed, multisampled, shadow, format });

named_enum! {
    /// The shape of an image.
    pub enum ImageDimension {
        D1 = (0, "1d"),
        D2 = (1, "2d"),
        D3 = (2, "3d"),
        Cube = (3, "cube"),
        Rect = (4, "rect"),
        Buffer = (5, "buffer"),
        Subpass = (6, "subpass"),
    }
}
