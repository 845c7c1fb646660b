//! Which capabilities and extensions each feature needs.

use seedance_ir::{BuiltIn, Contents, Dim, ImageFormat, ImageType, ImageUse, Scalar, Space, Stage, Type, TypeKind};
use smallvec::SmallVec;
use spirv::Capability::{self, *};
use spirv::{Op, StorageClass};

use super::section::Section;
use super::{Writer, rays_and_meshes};
use crate::SpirvVersion::{self, V1_3, V1_5, V1_6};

#[derive(Default)]
pub(super) struct Requirements {
    /// Sorted.
    capabilities: SmallVec<[u32; 8]>,
    extensions: Vec<String>,
}

impl Requirements {
    pub(super) fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(&(capability as u32))
    }

    pub(super) fn write(&self, section: &mut Section) {
        for &capability in &self.capabilities {
            section.inst(Op::Capability, &[capability], &[]);
        }
        for extension in &self.extensions {
            section.inst_with_string(Op::Extension, &[], extension, &[]);
        }
    }
}

/// The extension that brings a capability, and the version that made it core.
fn extension_of(capability: Capability) -> Option<(&'static str, Option<SpirvVersion>)> {
    Some(match capability {
        DrawParameters => ("SPV_KHR_shader_draw_parameters", Some(V1_3)),
        MultiView => ("SPV_KHR_multiview", Some(V1_3)),
        DeviceGroup => ("SPV_KHR_device_group", Some(V1_3)),
        StorageBuffer16BitAccess
        | UniformAndStorageBuffer16BitAccess
        | StoragePushConstant16
        | StorageInputOutput16 => ("SPV_KHR_16bit_storage", Some(V1_3)),
        StorageBuffer8BitAccess | UniformAndStorageBuffer8BitAccess | StoragePushConstant8 => {
            ("SPV_KHR_8bit_storage", Some(V1_5))
        }
        ShaderNonUniform
        | RuntimeDescriptorArray
        | InputAttachmentArrayDynamicIndexing
        | UniformTexelBufferArrayDynamicIndexing
        | StorageTexelBufferArrayDynamicIndexing => ("SPV_EXT_descriptor_indexing", Some(V1_5)),
        DotProduct => ("SPV_KHR_integer_dot_product", Some(V1_6)),
        DemoteToHelperInvocation => ("SPV_EXT_demote_to_helper_invocation", Some(V1_6)),
        SubgroupVoteKHR => ("SPV_KHR_subgroup_vote", None),
        SubgroupBallotKHR => ("SPV_KHR_shader_ballot", None),
        ShaderViewportIndexLayerEXT => ("SPV_EXT_shader_viewport_index_layer", None),
        PhysicalStorageBufferAddresses => ("SPV_KHR_physical_storage_buffer", Some(V1_5)),
        Int64ImageEXT => ("SPV_EXT_shader_image_int64", None),
        AtomicFloat32AddEXT | AtomicFloat64AddEXT => ("SPV_EXT_shader_atomic_float_add", None),
        UntypedPointersKHR => ("SPV_KHR_untyped_pointers", None),
        DescriptorHeapEXT => ("SPV_EXT_descriptor_heap", None),
        AtomicFloat16VectorNV => ("SPV_NV_shader_atomic_fp16_vector", None),
        AtomicFloat16AddEXT => ("SPV_EXT_shader_atomic_float16_add", None),
        VulkanMemoryModel => ("SPV_KHR_vulkan_memory_model", Some(V1_5)),
        WorkgroupMemoryExplicitLayoutKHR => ("SPV_KHR_workgroup_memory_explicit_layout", None),
        AtomicFloat16MinMaxEXT | AtomicFloat32MinMaxEXT | AtomicFloat64MinMaxEXT => {
            ("SPV_EXT_shader_atomic_float_min_max", None)
        }
        _ => {
            (rays_and_meshes::extension_of(capability).or_else(|| super::cooperative::extension_of(capability))?, None)
        }
    })
}

impl Writer<'_> {
    pub(super) fn require(&mut self, capability: Capability) {
        if !self.require_number(capability as u32) {
            return;
        }
        self.extra_extension_of(capability).into_iter().for_each(|extension| self.require_extension(extension));
        if let Some((extension, core)) = extension_of(capability)
            && !core.is_some_and(|version| self.since(version))
        {
            self.require_extension(extension);
        }
    }

    /// A capability alone, which may be newer than the list of them. Returns whether it is new to the module.
    pub(super) fn require_number(&mut self, capability: u32) -> bool {
        let capabilities = &mut self.requirements.capabilities;
        capabilities.binary_search(&capability).map_err(|position| capabilities.insert(position, capability)).is_err()
    }

    pub(super) fn require_extension(&mut self, extension: &str) {
        if !self.requirements.extensions.iter().any(|known| known == extension) {
            self.requirements.extensions.push(extension.to_owned());
        }
    }

    pub(super) fn require_scalar(&mut self, scalar: Scalar) {
        self.require(match scalar {
            _ if self.stored_only.intersects(Contents::narrow(scalar)) => {
                // Any other global that holds it is sure to be declared.
                let holds_it = |ty| self.module.types.contents(ty).intersects(Contents::narrow(scalar));
                if self.module.globals.values().any(|global| global.space == Space::Device && holds_it(global.ty())) {
                    self.require_narrow_storage(Space::Device, Type::scalar(scalar));
                }
                return;
            }
            Scalar::I8 | Scalar::U8 => Int8,
            Scalar::I16 | Scalar::U16 => Int16,
            Scalar::I64 | Scalar::U64 => Int64,
            Scalar::F16 => Float16,
            Scalar::F64 => Float64,
            Scalar::BF16 => BFloat16TypeKHR,
            Scalar::E4M3 | Scalar::E5M2 => Float8EXT,
            Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F32 => return,
        });
    }

    /// For the 8- and 16-bit numbers in a global.
    pub(super) fn require_narrow_storage(&mut self, space: Space, ty: Type) {
        let contents = self.module.types.contents(ty);
        let (eight, sixteen) = match (space, self.storage_class(space)) {
            (Space::Buffer, StorageClass::StorageBuffer) | (Space::Device, _) => {
                (Some(StorageBuffer8BitAccess), StorageBuffer16BitAccess)
            }
            (Space::Buffer, _) => (Some(UniformAndStorageBuffer8BitAccess), StorageBuffer16BitAccess),
            (Space::Uniform, _) => (Some(UniformAndStorageBuffer8BitAccess), UniformAndStorageBuffer16BitAccess),
            (Space::PushConstant, _) => (Some(StoragePushConstant8), StoragePushConstant16),
            (_, StorageClass::Input | StorageClass::Output) => (None, StorageInputOutput16),
            _ => return,
        };
        if contents.intersects(Contents::INT16 | Contents::FLOAT16 | Contents::BFLOAT16) {
            self.require(sixteen);
        }
        if let Some(eight) = eight.filter(|_| contents.intersects(Contents::INT8 | Contents::FLOAT8)) {
            self.require(eight);
        }
    }

    pub(super) fn require_built_in(&mut self, built_in: BuiltIn) {
        use BuiltIn as B;
        use Stage::{Fragment, TessControl, TessEvaluation, Vertex};
        let stage = self.module.entry.stage;
        self.require_extra_built_in(built_in);
        let before_geometry = matches!(stage, Vertex | TessControl | TessEvaluation);
        rays_and_meshes::capability_of(built_in).into_iter().for_each(|capability| self.require(capability));
        self.require(match built_in {
            B::PointSize | B::ViewportIndex if stage == Stage::Mesh => return,
            B::ClipDistance => ClipDistance,
            B::CullDistance => CullDistance,
            B::PointSize if stage == Stage::Geometry => GeometryPointSize,
            B::PointSize if stage != Vertex => TessellationPointSize,
            B::Layer | B::ViewportIndex if before_geometry && !self.since(V1_5) => ShaderViewportIndexLayerEXT,
            B::Layer if before_geometry => ShaderLayer,
            B::ViewportIndex if before_geometry => ShaderViewportIndex,
            B::ViewportIndex => MultiViewport,
            B::Layer | B::PrimitiveId if stage == Fragment => Geometry,
            B::SampleId | B::SamplePosition => SampleRateShading,
            B::BaseVertex | B::BaseInstance | B::DrawIndex => DrawParameters,
            B::ViewIndex => MultiView,
            B::DeviceIndex => DeviceGroup,
            B::SubgroupSize | B::SubgroupLocalInvocationId if !self.since(V1_3) => SubgroupBallotKHR,
            B::SubgroupEqMask | B::SubgroupGeMask | B::SubgroupGtMask | B::SubgroupLeMask | B::SubgroupLtMask => {
                if self.since(V1_3) { GroupNonUniformBallot } else { SubgroupBallotKHR }
            }
            B::SubgroupSize | B::SubgroupLocalInvocationId | B::SubgroupId | B::NumSubgroups => GroupNonUniform,
            _ => return,
        });
    }

    pub(super) fn require_image(&mut self, image: ImageType) {
        let storage = image.usage != ImageUse::Sampled;
        let either = |sampled, stored| if storage { stored } else { sampled };
        match image.dim {
            Dim::D1 => self.require(either(Sampled1D, Image1D)),
            Dim::Rect => self.require(either(SampledRect, ImageRect)),
            Dim::Buffer => self.require(either(SampledBuffer, ImageBuffer)),
            Dim::Cube if image.arrayed => self.require(either(SampledCubeArray, ImageCubeArray)),
            Dim::Subpass => return self.require(InputAttachment),
            Dim::Tile => return self.require(TileImageColorReadAccessEXT),
            Dim::D2 | Dim::D3 | Dim::Cube => {}
        }
        if image.texel.bytes() == 8 {
            self.require(Int64ImageEXT);
        }
        let ImageUse::Storage(format) = image.usage else { return };
        if image.multisampled {
            self.require(StorageImageMultisample);
        }
        if image.multisampled && image.arrayed {
            self.require(ImageMSArray);
        }
        if is_extended(format) {
            self.require(StorageImageExtendedFormats);
        }
    }

    /// For choosing among an array of handles by an index that is not a constant.
    pub(super) fn require_dynamic_indexing(&mut self, array: Type) {
        let types = &self.module.types;
        self.require(match types.as_image(types.innermost(array)).map(|image| (image.dim, image.usage)) {
            Some((Dim::Subpass, _)) => InputAttachmentArrayDynamicIndexing,
            Some((Dim::Buffer, ImageUse::Sampled)) => UniformTexelBufferArrayDynamicIndexing,
            Some((Dim::Buffer, _)) => StorageTexelBufferArrayDynamicIndexing,
            _ => return,
        });
    }

    /// For choosing among an array of descriptors by an index that differs between invocations.
    pub(super) fn require_non_uniform_indexing(&mut self, space: Space, array: Type) {
        let types = &self.module.types;
        let image = types.as_image(types.innermost(array)).map(|image| (image.dim, image.usage));
        self.require(match (space, image) {
            (Space::Uniform, _) => UniformBufferArrayNonUniformIndexing,
            (Space::Buffer, _) => StorageBufferArrayNonUniformIndexing,
            (_, Some((Dim::Subpass, _))) => InputAttachmentArrayNonUniformIndexing,
            (_, Some((Dim::Buffer, ImageUse::Sampled))) => UniformTexelBufferArrayNonUniformIndexing,
            (_, Some((Dim::Buffer, _))) => StorageTexelBufferArrayNonUniformIndexing,
            (_, Some((_, ImageUse::Storage(_)))) => StorageImageArrayNonUniformIndexing,
            _ if matches!(types.kind(types.innermost(array)), TypeKind::Ray(_)) => return,
            (Space::Handle, _) => SampledImageArrayNonUniformIndexing,
            _ => return,
        });
    }
}

#[rustfmt::skip]
fn is_extended(format: ImageFormat) -> bool {
    use ImageFormat::*;
    !matches!(
        format,
        Unknown | Rgba32f | Rgba16f | R32f | Rgba8 | Rgba8Snorm
            | Rgba32i | Rgba16i | Rgba8i | R32i | R64i | Rgba32ui | Rgba16ui | Rgba8ui | R32ui | R64ui
    )
}
