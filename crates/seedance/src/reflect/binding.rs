//! Describes descriptors.

use seedance_blob::{Access, Binding, DescriptorType, Format, Image, Size};
use seedance_ir::{Dim, Global, ImageFormat, ImageType, ImageUse, Mode, Qualities, Space, Type, TypeKind, Types};

use super::types::{Describer, scalar};

impl Describer<'_> {
    pub(super) fn binding(&mut self, global: &Global, used: bool) -> Binding {
        let (types, decorations) = (&self.module.types, global.decorations);
        let block = self.block(global);
        let name = self.name(global.name).or_else(|| Some(block.as_ref()?.name.clone())).unwrap_or_default();
        let entry = &self.module.entry;
        let kind = match descriptor_type(types, global.space, global.ty()) {
            DescriptorType::AccelerationStructure
                if entry.stage.is_for_rays() && entry.modes.contains(&Mode::Nvidia) =>
            {
                DescriptorType::AccelerationStructureNv
            }
            kind => kind,
        };
        let mut binding = Binding::new(name, decorations.set.unwrap_or(0), decorations.binding.unwrap_or(0), kind);
        binding.count = self.count(global.ty());
        if matches!(
            kind,
            DescriptorType::StorageBuffer | DescriptorType::StorageImage | DescriptorType::StorageTexelBuffer
        ) {
            binding.access = storage_access(types, global);
        }
        binding.used = used;
        binding.block = block;
        binding.image = types.as_image(types.innermost(global.ty())).map(image);
        binding.input_attachment_index = decorations.input_attachment;
        binding.tag = self.name(decorations.tag);
        binding
    }

    /// The descriptors of an array of arrays are numbered one after another.
    fn count(&self, ty: Type) -> Size {
        let types = &self.module.types;
        let Some((element, length)) = types.as_array(ty) else { return Size::Fixed(1) };
        match (self.length(length), self.count(element)) {
            (outer, Size::Fixed(1)) => outer,
            (Size::Fixed(outer), Size::Fixed(inner)) => Size::Fixed(outer.saturating_mul(inner)),
            (outer, inner) => match outer.default_value().zip(inner.default_value()) {
                Some((outer, inner)) => Size::Derived { default: outer.saturating_mul(inner) },
                None => Size::Runtime,
            },
        }
    }
}

/// The type of the descriptor that `ty` is, or is an array of.
pub(super) fn descriptor_type(types: &Types, space: Space, ty: Type) -> DescriptorType {
    match types.kind(types.innermost(ty)) {
        TypeKind::Ray(_) => DescriptorType::AccelerationStructure,
        TypeKind::Sampler { .. } => DescriptorType::Sampler,
        TypeKind::SampledImage(image) if image.dim != Dim::Buffer => DescriptorType::CombinedImageSampler,
        TypeKind::Image(image) | TypeKind::SampledImage(image) => match (image.dim, image.usage) {
            (Dim::Subpass, _) => DescriptorType::InputAttachment,
            (Dim::Buffer, ImageUse::Sampled) => DescriptorType::UniformTexelBuffer,
            (Dim::Buffer, ImageUse::Storage(_)) => DescriptorType::StorageTexelBuffer,
            (_, ImageUse::Sampled) => DescriptorType::SampledImage,
            (_, ImageUse::Storage(_)) => DescriptorType::StorageImage,
        },
        _ if space == Space::Buffer => DescriptorType::StorageBuffer,
        _ => DescriptorType::UniformBuffer,
    }
}

/// A block is read-only or write-only if it says so, or if all its members do.
fn storage_access(types: &Types, global: &Global) -> Access {
    let of_members = types.as_struct(types.innermost(global.ty())).map_or(Qualities::empty(), |block| {
        block.members.iter().fold(Qualities::all(), |common, member| common & member.decorations.qualities)
    });
    let qualities = global.decorations.qualities | of_members;
    match (qualities.contains(Qualities::READ_ONLY), qualities.contains(Qualities::WRITE_ONLY)) {
        (false, false) => Access::ReadWrite,
        (true, false) => Access::Read,
        (false, true) => Access::Write,
        (true, true) => Access::None,
    }
}

fn image(ty: ImageType) -> Image {
    let dimension = ty.dim.name().parse().expect("reflection spells dimensions as the IR does");
    let mut image = Image::new(dimension, scalar(ty.texel));
    (image.arrayed, image.multisampled, image.shadow) = (ty.arrayed, ty.multisampled, ty.shadow);
    if let ImageUse::Storage(declared) = ty.usage {
        image.format = format(declared);
    }
    image
}

/// SPIR-V's names are GLSL's with capitals for underscores.
pub(super) fn format(format: ImageFormat) -> Option<Format> {
    let name = format!("{format:?}").to_ascii_lowercase();
    Format::ALL.iter().copied().find(|known| known.name().bytes().filter(|&byte| byte != b'_').eq(name.bytes()))
}
