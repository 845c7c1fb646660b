//! Compiles the operations on pointers.
//!
//! No invocation is interrupted between two steps, so an atomic operation is just a load, a sum and a store.

use seedance_ir::{AtomicOp, Contents, ImageType, Layout, Math, Numeric, Op, Scalar, Space, Type, TypeKind, Value};

use super::Compiler;
use crate::Slot;
use crate::error::{Result, unsupported};
use crate::memory::{ELEMENT, HANDLE_LANES, Index, Memory, OFFSET, POINTER_LANES, Scalars, pointer_to};
use crate::step::{Register, Step};

/// What is known of a pointer before the run, beyond its type.
#[derive(Clone, Copy)]
pub(super) enum View {
    /// Offsets count lanes.
    Lanes,
    /// Offsets count bytes. The components of a row-major matrix's column are `spacing` apart.
    Bytes {
        layout: Layout,
        spacing: Option<u64>,
    },
    Texel {
        ty: ImageType,
        image: Register,
        coordinate: Register,
    },
}

impl View {
    pub(super) fn whole(layout: Option<Layout>) -> Self {
        layout.map_or(Self::Lanes, |layout| Self::Bytes { layout, spacing: None })
    }
}

impl Compiler<'_> {
    pub(super) fn pointee(&self, pointer: Value) -> (Space, Type) {
        self.module.types.as_pointer(self.type_of(pointer)).expect("a pointer")
    }

    /// Only a pointer to a handle can be a parameter, and that has no view of its own.
    fn view(&self, pointer: Value) -> View {
        self.views.get(&pointer).copied().filter(|_| self.pointee(pointer).0 != Space::Handle).unwrap_or(View::Lanes)
    }

    pub(super) fn variable(&mut self, pointer: Value) -> Result<Register> {
        let memory = self.allocate(self.shapes.lanes(self.pointee(pointer).1))?;
        self.push(Step::Clear(memory));
        self.views.insert(pointer, View::Lanes);
        self.fixed(&pointer_to(Slot::new(0, 0), memory.start.into()))
    }

    /// The offset of part `index` of a `ty`, and the view of that part.
    fn locate(&self, ty: Type, view: View, index: u32) -> (u64, View) {
        let View::Bytes { layout, spacing } = view else { return (self.shapes.offset(ty, index).into(), view) };
        let types = &self.module.types;
        let (stride, spacing) = match types.kind(ty) {
            TypeKind::Struct(id) => {
                let members = &types[id].members;
                let offset = types.place_members(members, layout).nth(index as usize).map_or(0, |placed| placed.0);
                return (offset, View::whole(Some(layout.of_member(&members[index as usize]))));
            }
            TypeKind::Array(element, _) => (types.array_stride(element, layout), None),
            TypeKind::Numeric(matrix) if matrix.is_matrix() && layout.row_major => {
                (matrix.scalar.bytes().into(), Some(layout.matrix_stride(matrix).into()))
            }
            TypeKind::Numeric(matrix) if matrix.is_matrix() => (layout.matrix_stride(matrix).into(), None),
            TypeKind::Numeric(vector) => (spacing.unwrap_or(vector.scalar.bytes().into()), None),
            _ => (0, None),
        };
        (stride.saturating_mul(index.into()), View::Bytes { layout, spacing })
    }

    /// How many descriptors a `ty` is, if it is one descriptor or an array of them.
    fn descriptors(&self, ty: Type) -> Option<u64> {
        let types = &self.module.types;
        match types.kind(ty) {
            TypeKind::Array(element, _) => {
                Some(self.descriptors(element)?.saturating_mul(self.shapes.part_count(ty).into()))
            }
            TypeKind::Struct(id) => types[id].is_block.then_some(1),
            _ => types.contents(ty).contains(Contents::OPAQUE).then_some(1),
        }
    }

    pub(super) fn access(&mut self, base: Value, path: &[Value], result: Value) -> Result<Register> {
        let ((space, mut ty), mut view) = (self.pointee(base), self.view(base));
        // An access that cannot be compiled still has users.
        self.views.insert(result, view);
        let mut indices = Vec::new();
        for &index in path {
            let member = self.module.types.as_struct(ty).and(self.module.integer_of(index)).map(|member| member as u32);
            let part = self.module.types.part(ty, member.unwrap_or(0)).expect("the verifier has checked the path");
            let (stride, inner) = self.locate(ty, view, member.unwrap_or(1));
            let (index, count) = (self.register(index)?, self.shapes.part_count(ty).into());
            let descriptors =
                self.descriptors(part).filter(|_| matches!(space, Space::Uniform | Space::Buffer | Space::Handle));
            indices.push(match (member, descriptors) {
                (Some(_), _) if space == Space::Handle => return unsupported("a struct of images or samplers"),
                (Some(_), _) => Index { index: self.fixed(&[1])?, count: 2, stride, moves: OFFSET },
                (None, Some(stride)) => Index { index, count, stride, moves: ELEMENT },
                (None, None) => Index { index, count, stride, moves: OFFSET },
            });
            (ty, view) = (part, inner);
        }
        self.views.insert(result, view);
        let (pointer, out) = (self.register(base)?, self.allocate(POINTER_LANES)?);
        self.push(Step::Access { pointer, indices, out });
        Ok(out)
    }

    pub(super) fn texel_pointer(&mut self, args: &[Value], result: Value) -> Result<Register> {
        let ty = self.module.types.as_image(self.pointee(args[0]).1).expect("a pointer to an image");
        let (image, coordinate) = (self.register(args[0])?, self.register(args[1])?);
        self.views.insert(result, View::Texel { ty, image, coordinate });
        Ok(image)
    }

    fn list_scalars(&self, ty: Type, view: View, start: u64, scalars: &mut Scalars) {
        match ty.as_numeric() {
            Some(numeric) if numeric.is_scalar() => scalars.push((start, numeric.scalar)),
            _ => self.shapes.parts(ty).for_each(|(index, part)| {
                let (offset, view) = self.locate(ty, view, index);
                self.list_scalars(part, view, start.saturating_add(offset), scalars);
            }),
        }
    }

    fn memory(&self, pointer: Value) -> Result<Memory> {
        let ((space, ty), mut scalars) = (self.pointee(pointer), Scalars::new());
        match space {
            Space::Shared => Ok(Memory::Shared),
            Space::Uniform | Space::Buffer if self.module.types.as_array(ty).and(self.descriptors(ty)).is_some() => {
                unsupported("copying an array of blocks")
            }
            Space::Uniform | Space::Buffer | Space::PushConstant => {
                self.list_scalars(ty, self.view(pointer), 0, &mut scalars);
                Ok(if space == Space::PushConstant { Memory::PushConstants(scalars) } else { Memory::Buffer(scalars) })
            }
            _ => Ok(Memory::Own),
        }
    }

    pub(super) fn load(&mut self, pointer: Value) -> Result<Register> {
        let (space, ty) = self.pointee(pointer);
        if let View::Texel { ty, image, coordinate } = self.view(pointer) {
            return self.read_texel(ty, image, coordinate);
        }
        let (from, out) = (self.register(pointer)?, self.allocate(self.shapes.lanes(ty))?);
        match self.module.types.kind(ty) {
            _ if space != Space::Handle => self.push(Step::Load { memory: self.memory(pointer)?, pointer: from, out }),
            TypeKind::Array(..) | TypeKind::Struct(_) => {
                return unsupported("copying several images or samplers at once");
            }
            // A combined image and sampler is both of its halves.
            _ => (0..out.len / HANDLE_LANES).for_each(|half| {
                self.push(Step::Copy {
                    from: from.part(0, HANDLE_LANES),
                    to: out.part(half * HANDLE_LANES, HANDLE_LANES),
                });
            }),
        }
        Ok(out)
    }

    pub(super) fn store(&mut self, pointer: Value, value: Register) -> Result<()> {
        if let View::Texel { ty, image, coordinate } = self.view(pointer) {
            return self.write_texel(ty, image, coordinate, value);
        }
        let step = Step::Store { memory: self.memory(pointer)?, pointer: self.register(pointer)?, value };
        self.push(step);
        Ok(())
    }

    pub(super) fn mask_store(&mut self, condition: Value, value: Value, pointer: Value) -> Result<()> {
        if self.type_of(condition) == Type::BOOL {
            let value = self.register(value)?;
            return self.when(condition, |compiler| compiler.store(pointer, value));
        }
        let (condition, new) = (self.number(condition)?, self.number(value)?);
        let old = (new.0, self.load(pointer)?);
        let (_, merged) = self.evaluate(Op::Select, &[condition, new, old], new.0)?;
        self.store(pointer, merged)
    }

    pub(super) fn atomic(&mut self, atomic: AtomicOp, pointer: Value, operands: &[Value]) -> Result<Register> {
        if atomic == AtomicOp::Load {
            return self.load(pointer);
        }
        let (ty, operand) = self.number(operands[0])?;
        let both = [(ty, self.load(pointer)?), (ty, operand)];
        let mut combine = |math| self.evaluate(Op::Math(math), &both, ty);
        let (_, new) = match atomic {
            AtomicOp::Add => combine(Math::Add)?,
            AtomicOp::Min => combine(Math::Min)?,
            AtomicOp::Max => combine(Math::Max)?,
            AtomicOp::And => combine(Math::And)?,
            AtomicOp::Or => combine(Math::Or)?,
            AtomicOp::Xor => combine(Math::Xor)?,
            AtomicOp::Exchange | AtomicOp::Load | AtomicOp::Store => both[1],
            AtomicOp::CompareExchange => {
                let is_expected = self.evaluate(Op::Math(Math::Eq), &both, Numeric::scalar(Scalar::Bool))?;
                let choices = [is_expected, self.number(operands[1])?, both[0]];
                self.evaluate(Op::Select, &choices, ty)?
            }
        };
        self.store(pointer, new)?;
        Ok(both[0].1)
    }

    pub(super) fn runtime_length(&mut self, block: Value) -> Result<Register> {
        let ty = self.pointee(block).1;
        let last = self.shapes.part_count(ty) - 1;
        let (offset, view) = self.locate(ty, self.view(block), last);
        let (stride, _) = self.locate(self.module.types.part(ty, last).expect("a runtime array"), view, 1);
        let (pointer, out) = (self.register(block)?, self.allocate(1)?);
        self.push(Step::RuntimeLength { pointer, offset, stride, out });
        Ok(out)
    }
}
