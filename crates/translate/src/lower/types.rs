//! The types of values, which naga lays out as WGSL does.

use std::num::NonZeroU32;

use naga::proc::TypeLayout;
use naga::{ArraySize, Handle, StructMember, TypeInner, VectorSize};
use seedance_ir::{Numeric, Scalar, Type, TypeKind};

use super::Lowering;
use crate::Language;
use crate::refusal::{Outcome, refuse};

pub(super) fn vector_size(lanes: u8) -> Option<VectorSize> {
    [VectorSize::Bi, VectorSize::Tri, VectorSize::Quad].into_iter().find(|&size| size as u8 == lanes)
}

pub(super) fn array_size(count: Option<u32>) -> ArraySize {
    count.and_then(NonZeroU32::new).map_or(ArraySize::Dynamic, ArraySize::Constant)
}

pub(super) fn member(name: impl Into<String>, ty: Handle<naga::Type>) -> StructMember {
    StructMember { name: Some(name.into()), ty, binding: None, offset: 0 }
}

impl Lowering<'_> {
    pub(super) fn scalar(&self, scalar: Scalar) -> Outcome<naga::Scalar> {
        Ok(match scalar {
            Scalar::Bool => naga::Scalar::BOOL,
            Scalar::I16 => naga::Scalar::I16,
            Scalar::I32 => naga::Scalar::I32,
            Scalar::I64 => naga::Scalar::I64,
            Scalar::U16 => naga::Scalar::U16,
            Scalar::U32 => naga::Scalar::U32,
            Scalar::U64 => naga::Scalar::U64,
            Scalar::F16 => naga::Scalar::F16,
            Scalar::F32 => naga::Scalar::F32,
            Scalar::F64 if self.language == Language::Msl => return refuse("a `double`"),
            Scalar::F64 => naga::Scalar::F64,
            Scalar::I8 | Scalar::U8 => return refuse("an 8-bit integer"),
            Scalar::BF16 | Scalar::E4M3 | Scalar::E5M2 => return refuse("a `bfloat16_t` or an 8-bit float"),
        })
    }

    pub(super) fn ty(&mut self, ty: Type) -> Outcome<Handle<naga::Type>> {
        if let Some(&known) = self.types.get(&ty) {
            return Ok(known);
        }
        let module = self.module;
        let handle = match module.types.kind(ty) {
            TypeKind::Numeric(Numeric { scalar, columns, rows }) => {
                let scalar = self.scalar(scalar)?;
                self.add_type(match (vector_size(columns), vector_size(rows)) {
                    (Some(columns), Some(rows)) => TypeInner::Matrix { columns, rows, scalar },
                    (_, Some(size)) => TypeInner::Vector { size, scalar },
                    _ => TypeInner::Scalar(scalar),
                })
            }
            TypeKind::Array(element, length) => {
                let base = self.ty(element)?;
                self.array(base, length.default_count())?
            }
            TypeKind::Struct(id) => {
                let definition = &module.types[id];
                let members = definition.members.iter().map(|it| Ok(member(&module.names[it.name], self.ty(it.ty)?)));
                let members = members.collect::<Outcome<_>>()?;
                self.structure(self.name(definition.name), members)?
            }
            TypeKind::Reference(_) => return refuse("a buffer reference"),
            TypeKind::Ray(_) => return refuse("a ray query"),
            TypeKind::Abstract(_) => return refuse("a cooperative matrix or a type from SPIR-V"),
            TypeKind::Pointer(_, pointee) => return self.ty(pointee).and(refuse("a pointer as a value")),
            TypeKind::Image(_) | TypeKind::Sampler { .. } | TypeKind::SampledImage(_) => {
                return refuse("an image or a sampler as a value");
            }
        };
        self.types.insert(ty, handle);
        Ok(handle)
    }

    pub(super) fn add_type(&mut self, inner: TypeInner) -> Handle<naga::Type> {
        let span = self.here();
        self.out.types.insert(naga::Type { name: None, inner }, span)
    }

    pub(super) fn layout(&mut self, ty: Handle<naga::Type>) -> Outcome<TypeLayout> {
        self.layouter.update(self.out.to_ctx()).or_else(|_| too_large())?;
        Ok(self.layouter[ty])
    }

    pub(super) fn array(&mut self, base: Handle<naga::Type>, count: Option<u32>) -> Outcome<Handle<naga::Type>> {
        let stride = self.layout(base)?.to_stride();
        if u64::from(stride) * u64::from(count.unwrap_or(1)) > naga::valid::MAX_TYPE_SIZE.into() {
            return too_large();
        }
        Ok(self.add_type(TypeInner::Array { base, size: array_size(count), stride }))
    }

    /// A struct with each member as early as its alignment allows, which is all that naga's WGSL can say.
    pub(super) fn structure(
        &mut self,
        name: Option<String>,
        mut members: Vec<StructMember>,
    ) -> Outcome<Handle<naga::Type>> {
        let (mut end, mut alignment) = (0, naga::proc::Alignment::ONE);
        for member in &mut members {
            let layout = self.layout(member.ty)?;
            member.offset = layout.alignment.round_up(end);
            (end, alignment) = (member.offset.saturating_add(layout.size), alignment.max(layout.alignment));
            if end > naga::valid::MAX_TYPE_SIZE {
                return too_large();
            }
        }
        let (inner, span) = (TypeInner::Struct { members, span: alignment.round_up(end) }, self.here());
        Ok(self.out.types.insert(naga::Type { name, inner }, span))
    }
}

fn too_large<T>() -> Outcome<T> {
    refuse("a type of 2 GiB or more")
}
