//! The types that memory is declared with, so that every byte is where Vulkan has it.
//!
//! naga knows one layout and no row-major matrices, has no bools in buffers, and wants atomics to have types of their
//! own. A [`Form`] makes up for that, with padding and with other types, and `memory` converts at each access.

use std::rc::Rc;

use naga::{Handle, StructMember, TypeInner};
use seedance_ir::{Layout, Numeric, Packing, Scalar, Space, StructType, Type, TypeKind};

use super::Lowering;
use super::types::member;
use crate::refusal::{Outcome, Refusal, refuse};

/// Padding is a member for each word, and an array in push constants one for each element.
const MOST_MADE_MEMBERS: u32 = 1024;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Memory {
    pub(super) space: Space,
    /// Absent where the host cannot look.
    pub(super) layout: Option<Layout>,
}

pub(super) struct Form {
    pub(super) ty: Handle<naga::Type>,
    pub(super) shape: Shape,
}

pub(super) enum Shape {
    /// It and its parts are loaded and stored as they are.
    Plain,
    /// A bool or a vector of them, as `u32`.
    Bools,
    /// The parts are the elements of an array, each of which may be the first member of a struct that pads it.
    Elements { element: Rc<Form>, is_padded: bool },
    /// The parts are these members of a struct.
    Members(Vec<(u32, Rc<Form>)>),
    /// A row-major matrix, as its transpose.
    Rows(Rc<Form>),
}

/// The paths of members to the scalars that atomic operations work on.
pub(super) type Atomics<'a> = &'a [&'a [u32]];

struct Field {
    name: String,
    form: Rc<Form>,
    offset: Option<u64>,
}

impl Lowering<'_> {
    pub(super) fn form(&mut self, ty: Type, memory: Memory, atomics: Atomics<'_>) -> Outcome<Rc<Form>> {
        if let Some(known) = self.forms.get(&(ty, memory)).filter(|_| atomics.is_empty()) {
            return Ok(known.clone());
        }
        let module = self.module;
        let mut form = match module.types.kind(ty) {
            TypeKind::Numeric(numeric) => self.numeric_form(numeric, memory, atomics)?,
            TypeKind::Array(element, length) => {
                let stride = memory.layout.map(|layout| module.types.array_stride(element, layout));
                let element = self.form(element, memory, atomics)?;
                self.sequence(element, length.default_count(), stride, memory)?
            }
            TypeKind::Struct(id) => self.struct_form(ty, &module.types[id], memory, atomics)?,
            _ => self.plain(ty)?,
        };
        if self.is_like_value(ty, &form) {
            form.shape = Shape::Plain;
            self.types.insert(ty, form.ty);
        }
        let form = Rc::new(form);
        if atomics.is_empty() {
            self.forms.insert((ty, memory), form.clone());
        }
        Ok(form)
    }

    /// Whether `form` is the type that a value of the array or struct `ty` has.
    fn is_like_value(&mut self, ty: Type, form: &Form) -> bool {
        let is_value = |part: &Form| {
            matches!(part.shape, Shape::Plain) && !matches!(self.out.types[part.ty].inner, TypeInner::Atomic(_))
        };
        match (&form.shape, &self.out.types[form.ty].inner, self.module.types.kind(ty)) {
            (Shape::Elements { element, is_padded }, _, TypeKind::Array(..)) => !is_padded && is_value(element),
            (Shape::Members(parts), TypeInner::Struct { members, .. }, TypeKind::Struct(_)) => {
                members.len() == parts.len() && parts.iter().zip(0..).all(|((at, part), i)| *at == i && is_value(part))
            }
            _ => false,
        }
    }

    pub(super) fn plain(&mut self, ty: Type) -> Outcome<Form> {
        Ok(Form { ty: self.ty(ty)?, shape: Shape::Plain })
    }

    fn numeric_form(&mut self, numeric: Numeric, memory: Memory, atomics: Atomics<'_>) -> Outcome<Form> {
        // In the scalar layout a vector is aligned as an array is. A uniform block can have no such arrays.
        let is_unaligned =
            memory.space != Space::Uniform && memory.layout.is_some_and(|layout| layout.packing == Packing::Scalar);
        match (numeric.element(), memory.layout) {
            (None, _) if !atomics.is_empty() => {
                let atomic = TypeInner::Atomic(self.scalar(numeric.scalar)?);
                Ok(Form { ty: self.add_type(atomic), shape: Shape::Plain })
            }
            (_, Some(layout)) if numeric.is_matrix() && layout.row_major => {
                let memory = Memory { layout: Some(Layout::new(layout.packing)), ..memory };
                let transpose = Numeric::matrix(numeric.scalar, numeric.rows, numeric.columns);
                let rows = self.form(transpose.into(), memory, atomics)?;
                Ok(Form { ty: rows.ty, shape: Shape::Rows(rows) })
            }
            (Some((part, count)), layout) if numeric.is_matrix() || is_unaligned || !atomics.is_empty() => {
                let stride = layout.filter(|_| numeric.is_matrix()).map(|layout| layout.matrix_stride(numeric));
                let part = self.form(part.into(), memory, atomics)?;
                let is_vector = matches!(self.out.types[part.ty].inner, TypeInner::Vector { .. });
                let natural = self.layout(part.ty)?.to_stride();
                if is_vector && stride.is_none_or(|stride| stride == natural) {
                    return self.plain(numeric.into());
                }
                self.sequence(part, Some(count.into()), stride.map(u64::from), memory)
            }
            (_, Some(_)) if numeric.scalar == Scalar::Bool => {
                Ok(Form { ty: self.ty(numeric.with_scalar(Scalar::U32).into())?, shape: Shape::Bools })
            }
            _ => self.plain(numeric.into()),
        }
    }

    fn sequence(
        &mut self,
        element: Rc<Form>,
        count: Option<u32>,
        stride: Option<u64>,
        memory: Memory,
    ) -> Outcome<Form> {
        let natural = u64::from(self.layout(element.ty)?.to_stride());
        let stride = stride.unwrap_or(natural);
        let field = |name, offset| Field { name, form: element.clone(), offset: Some(offset) };
        if memory.space == Space::PushConstant {
            let Some(count) = count.filter(|&count| count <= MOST_MADE_MEMBERS) else {
                return refuse("so long an array in push constants");
            };
            let fields = (0..u64::from(count)).map(|index| field(format!("element{index}"), index * stride));
            return self.record(Some("Elements".into()), fields.collect(), None);
        }
        if memory.space == Space::Uniform && !stride.is_multiple_of(16) {
            return Err(Refusal::new("so tight an array in a uniform block").help("declare the block `std140`"));
        }
        let is_padded = stride != natural;
        let base = match is_padded {
            true => self.record(Some("Padded".into()), vec![field("value".into(), 0)], Some(stride))?.ty,
            false => element.ty,
        };
        Ok(Form { ty: self.array(base, count)?, shape: Shape::Elements { element, is_padded } })
    }

    fn struct_form(
        &mut self,
        ty: Type,
        definition: &StructType,
        memory: Memory,
        atomics: Atomics<'_>,
    ) -> Outcome<Form> {
        let (module, mut fields) = (self.module, Vec::new());
        let mut places = memory.layout.map(|layout| module.types.place_members(&definition.members, layout));
        for (member, index) in definition.members.iter().zip(0..) {
            let memory = Memory { layout: memory.layout.map(|layout| layout.of_member(member)), ..memory };
            let atomics: Vec<_> = atomics.iter().filter_map(|path| path.strip_prefix(&[index])).collect();
            let form = self.form(member.ty, memory, &atomics).map_err(|refusal| refusal.or_at(member.span))?;
            let offset = places.as_mut().and_then(Iterator::next).map(|(offset, _)| offset);
            fields.push(Field { name: module.names[member.name].into(), form, offset });
        }
        let size = memory.layout.filter(|it| it.packing == Packing::Std140 && !definition.is_block);
        self.record(self.name(definition.name), fields, size.map(|layout| module.types.extent(ty, layout).size))
    }

    /// A struct with each field at its offset, and of `size` bytes.
    fn record(&mut self, name: Option<String>, fields: Vec<Field>, size: Option<u64>) -> Outcome<Form> {
        let mut order = Vec::from_iter(0..fields.len());
        order.sort_by_key(|&index| fields[index].offset);
        let (mut members, mut positions) = (Vec::new(), vec![0; fields.len()]);
        let (mut end, mut widest) = (0, 1);
        for index in order {
            let Field { name, form, offset } = &fields[index];
            let layout = self.layout(form.ty)?;
            let alignment = u64::from(layout.alignment * 1);
            let start = self.pad(&mut members, end, alignment, *offset)?;
            positions[index] = members.len() as u32;
            members.push(member(name, form.ty));
            (end, widest) = (start + u64::from(layout.size), alignment.max(widest));
        }
        self.pad(&mut members, end, widest, size)?;
        let parts = positions.into_iter().zip(fields.into_iter().map(|field| field.form));
        Ok(Form { ty: self.structure(name, members)?, shape: Shape::Members(parts.collect()) })
    }

    /// Adds members until the next multiple of `alignment` after `end` is `wanted`, and returns that.
    fn pad(
        &mut self,
        members: &mut Vec<StructMember>,
        mut end: u64,
        alignment: u64,
        wanted: Option<u64>,
    ) -> Outcome<u64> {
        let wanted = wanted.unwrap_or(end.next_multiple_of(alignment));
        if wanted < end || !wanted.is_multiple_of(alignment) {
            return Err(Refusal::new("the layout of this block").help("declare it `std140`"));
        }
        if wanted - end > u64::from(4 * MOST_MADE_MEMBERS) {
            return refuse("so wide a gap between members");
        }
        while end.next_multiple_of(alignment) < wanted {
            let scalar = if end.is_multiple_of(4) && wanted - end >= 4 { Scalar::U32 } else { Scalar::F16 };
            members.push(member("padding", self.ty(Type::scalar(scalar))?));
            end += u64::from(scalar.bytes());
        }
        Ok(wanted)
    }
}
