//! Declares types, each in the [`Form`]s that are asked for.

use seedance_ir::{
    ArrayLength, Dim, ImageFormat, ImageType, ImageUse, Layout, Member, Numeric, Qualities, Scalar, Space, StructType,
    Type, TypeKind,
};
use smallvec::SmallVec;
use spirv::{Decoration, Op, StorageClass};

use super::form::Form;
use super::limits::Limit;
use super::{Id, Writer};
use crate::SpirvVersion;

pub(super) type Ids = SmallVec<[Id; 8]>;

impl Writer<'_> {
    /// The type of a value. The type of a pointer also depends on a form: see [`pointer_type`](Self::pointer_type).
    #[inline]
    pub(super) fn ty(&mut self, ty: Type) -> Id {
        match self.plain_types[ty] {
            0 => self.first_use_of_type(ty),
            id => id,
        }
    }

    #[inline(never)]
    fn first_use_of_type(&mut self, ty: Type) -> Id {
        self.completing_pointers(|this| {
            this.plain_types[ty] = this.declare_type(ty, Form::PLAIN);
            this.plain_types[ty]
        });
        self.plain_types[ty]
    }

    pub(super) fn type_in(&mut self, ty: Type, form: Form) -> Id {
        if form == Form::PLAIN {
            return self.ty(ty);
        }
        if let Some(&id) = self.forked_types.get(&(ty, form)) {
            return id;
        }
        self.completing_pointers(|this| {
            let id = this.declare_type(ty, form);
            this.forked_types.insert((ty, form), id);
            id
        })
    }

    pub(super) fn pointer_type(&mut self, space: Space, pointee: Type, form: Form) -> Id {
        let operands = [self.class_of(space, pointee) as u32, self.type_in(pointee, form)];
        self.intern(Op::TypePointer, None, &operands)
    }

    /// The storage class of a `ty` in `space`.
    pub(super) fn class_of(&self, space: Space, ty: Type) -> StorageClass {
        let is_tile = space == Space::Handle && self.module.types.is_tile_image(ty);
        if is_tile { StorageClass::TileImageEXT } else { self.storage_class(space) }
    }

    /// The type that carries any number of results: void, the one, or a struct of them.
    pub(super) fn results_type(&mut self, types: &[Type]) -> Id {
        self.check(Limit::MEMBERS, types.len());
        let ids: Ids = types.iter().map(|&ty| self.ty(ty)).collect();
        match *ids {
            [] => self.intern(Op::TypeVoid, None, &[]),
            [only] => only,
            _ => self.intern(Op::TypeStruct, None, &ids),
        }
    }

    pub(super) fn storage_class(&self, space: Space) -> StorageClass {
        match space {
            Space::Function => StorageClass::Function,
            Space::Private | Space::RayState => StorageClass::Private,
            Space::Input => StorageClass::Input,
            Space::Output => StorageClass::Output,
            Space::Buffer if self.since(SpirvVersion::V1_3) || self.has_mode(seedance_ir::Mode::StorageBufferClass) => {
                StorageClass::StorageBuffer
            }
            Space::Uniform | Space::Buffer => StorageClass::Uniform,
            Space::Device => StorageClass::PhysicalStorageBuffer,
            Space::PushConstant => StorageClass::PushConstant,
            Space::Shared => StorageClass::Workgroup,
            Space::TaskPayload => self.task_payload_class(),
            Space::RayPayload => StorageClass::RayPayloadKHR,
            Space::IncomingRayPayload => StorageClass::IncomingRayPayloadKHR,
            Space::CallableData => StorageClass::CallableDataKHR,
            Space::IncomingCallableData => StorageClass::IncomingCallableDataKHR,
            Space::HitAttribute => StorageClass::HitAttributeKHR,
            Space::HitObjectAttribute => StorageClass::HitObjectAttributeEXT,
            Space::HitObjectAttributeNv => StorageClass::HitObjectAttributeNV,
            Space::ShaderRecord => StorageClass::ShaderRecordBufferKHR,
            Space::Handle => StorageClass::UniformConstant,
            Space::Texel => StorageClass::Image,
        }
    }

    /// Since SPIR-V 1.6 a texel buffer has no sampler, whatever GLSL calls it.
    pub(super) fn can_have_sampler(&self, image: ImageType) -> bool {
        image.dim != Dim::Buffer || !self.since(SpirvVersion::V1_6)
    }

    fn declare_type(&mut self, ty: Type, form: Form) -> Id {
        let types = &self.module.types;
        match types.kind(ty) {
            TypeKind::Numeric(numeric) if numeric.scalar == Scalar::Bool && form.layout.is_some() => {
                self.ty(numeric.with_scalar(Scalar::U32).into())
            }
            TypeKind::Numeric(numeric) => self.numeric_type(numeric),
            TypeKind::Array(_, length) => self.array_type(ty, length, form),
            TypeKind::Struct(id) => self.struct_type(ty, &types[id], form),
            TypeKind::SampledImage(image) if self.can_have_sampler(image) => {
                let image = self.image_type(image);
                self.intern(Op::TypeSampledImage, None, &[image])
            }
            TypeKind::Image(image) | TypeKind::SampledImage(image) => self.image_type(image),
            TypeKind::Abstract(definition) => self.abstract_type(definition),
            TypeKind::Ray(ray) => self.ray_type(ray),
            TypeKind::Sampler { .. } => self.intern(Op::TypeSampler, None, &[]),
            TypeKind::Reference(referent) => self.reference_type(referent),
            TypeKind::Pointer(space, _) if self.heaps.has_untyped_pointers(space) => self.untyped_pointer(space),
            TypeKind::Pointer(space, pointee) => self.pointer_type(space, pointee, form),
        }
    }

    fn numeric_type(&mut self, numeric: Numeric) -> Id {
        if let Some((part, count)) = numeric.element() {
            let op = if numeric.is_matrix() { Op::TypeMatrix } else { Op::TypeVector };
            let part = self.ty(part.into());
            return self.declare(op, None, &[part, count.into()]);
        }
        let (scalar, bits) = (numeric.scalar, 8 * numeric.scalar.bytes());
        self.require_scalar(scalar);
        match scalar {
            Scalar::Bool => self.declare(Op::TypeBool, None, &[]),
            _ if scalar.is_small_float() => self.small_float_type(scalar),
            _ if scalar.is_float() => self.declare(Op::TypeFloat, None, &[bits]),
            _ => self.declare(Op::TypeInt, None, &[bits, scalar.is_signed().into()]),
        }
    }

    /// `None` for a runtime array.
    pub(super) fn array_length(&mut self, length: ArrayLength) -> Option<Id> {
        match length {
            ArrayLength::Fixed(count) => Some(self.uint(count)),
            ArrayLength::Specialized { constant, .. } => Some(self.constant(constant)),
            ArrayLength::Runtime => None,
        }
    }

    fn array_type(&mut self, array: Type, length: ArrayLength, form: Form) -> Id {
        let types = &self.module.types;
        let (element, element_form) = form.part(types, array, 0);
        // The elements of an array of blocks are separate descriptors, with no distance between them.
        let layout = form.layout.filter(|_| form.block.is_none());
        let stride = layout.map_or(0, |layout| self.bytes(types.array_stride(element, layout)));
        let element = self.type_in(element, element_form);
        let (id, is_new) = match self.array_length(length) {
            Some(length) => self.intern_variant(Op::TypeArray, None, &[element, length], stride),
            None => self.intern_variant(Op::TypeRuntimeArray, None, &[element], stride),
        };
        if is_new && layout.is_some() {
            self.decorate(id, Decoration::ArrayStride, &[stride]);
        }
        id
    }

    fn struct_type(&mut self, ty: Type, definition: &StructType, form: Form) -> Id {
        let types = &self.module.types;
        self.check(Limit::MEMBERS, definition.members.len());
        self.check(Limit::STRUCT_NESTING, types.depth(ty) as usize);
        let parts = (0..definition.members.len() as u32).map(|index| form.part(types, ty, index));
        let members: Ids = parts.map(|(ty, form)| self.type_in(ty, form)).collect();
        let id = self.declare(Op::TypeStruct, None, &members);
        self.name_struct(id, definition);
        if let Some(global) = form.block {
            self.decorate_block(id, definition, global);
        }
        if let Some(layout) = form.layout {
            self.lay_out(id, &definition.members, layout);
        }
        for (index, member) in (0..).zip(&definition.members) {
            self.raw_decorations(id, Some(index), member.decorations.raw);
            if member.decorations.qualities.contains(Qualities::RELAXED) && self.has_precision(member.ty) {
                self.decorate_member(id, index, Decoration::RelaxedPrecision, &[]);
            }
        }
        id
    }

    fn lay_out(&mut self, id: Id, members: &[Member], layout: Layout) {
        let types = &self.module.types;
        for ((index, member), (offset, _)) in (0..).zip(members).zip(types.place_members(members, layout)) {
            let offset = self.bytes(offset);
            self.decorate_member(id, index, Decoration::Offset, &[offset]);
            if let Some(matrix) = types.innermost(member.ty).as_numeric().filter(|numeric| numeric.is_matrix()) {
                let layout = layout.of_member(member);
                let order = if layout.row_major { Decoration::RowMajor } else { Decoration::ColMajor };
                self.decorate_member(id, index, order, &[]);
                self.decorate_member(id, index, Decoration::MatrixStride, &[layout.matrix_stride(matrix)]);
            }
        }
    }

    pub(super) fn decorate_member(&mut self, id: Id, member: u32, decoration: Decoration, operands: &[u32]) {
        self.annotations.inst(Op::MemberDecorate, &[id, member, decoration as u32], operands);
    }

    /// Whether `RelaxedPrecision` means anything for a `ty`.
    pub(super) fn has_precision(&self, ty: Type) -> bool {
        let types = &self.module.types;
        match types.kind(types.innermost(ty)) {
            TypeKind::Numeric(numeric) => matches!(numeric.scalar, Scalar::I32 | Scalar::U32 | Scalar::F32),
            TypeKind::Image(_) | TypeKind::SampledImage(_) | TypeKind::Sampler { .. } => true,
            _ => false,
        }
    }

    pub(super) fn image_type(&mut self, image: ImageType) -> Id {
        let dim = match image.dim {
            Dim::D1 => spirv::Dim::Dim1D,
            Dim::D2 => spirv::Dim::Dim2D,
            Dim::D3 => spirv::Dim::Dim3D,
            Dim::Cube => spirv::Dim::DimCube,
            Dim::Rect => spirv::Dim::DimRect,
            Dim::Buffer => spirv::Dim::DimBuffer,
            Dim::Subpass => spirv::Dim::DimSubpassData,
            Dim::Tile => spirv::Dim::DimTileImageDataEXT,
        };
        let (sampled, format) = match image.usage {
            ImageUse::Sampled => (1, ImageFormat::Unknown),
            ImageUse::Storage(format) => (2, format),
        };
        self.require_image(image);
        let texel = self.ty(Type::scalar(image.texel));
        let [depth, arrayed, multisampled] = [image.shadow, image.arrayed, image.multisampled].map(u32::from);
        self.intern(Op::TypeImage, None, &[texel, dim as u32, depth, arrayed, multisampled, sampled, format as u32])
    }
}
