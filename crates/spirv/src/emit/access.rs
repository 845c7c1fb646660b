//! What a load or a store says of itself besides its pointer.

use seedance_ir::intrinsic::{Row, Use};
use seedance_ir::{InstFlags, Layout, Op, Packing, Qualities, Space, Type, TypeKind, Value, Values};
use spirv::MemoryAccess;

use super::Writer;
use super::function::FunctionWriter;
use super::memory_model::combine;
use super::types::Ids;

/// What is known of the memory behind a pointer.
#[derive(Clone, Copy, Default)]
pub(super) struct Memory {
    /// What an address in device memory is a multiple of, if that is more than its scalars need.
    alignment: u32,
    /// Those of the global and of each member on the way.
    qualities: Qualities,
}

impl Memory {
    /// Of any part of it.
    pub(super) fn part(self) -> Self {
        Self { alignment: 0, ..self }
    }
}

impl FunctionWriter<'_, '_> {
    /// The memory operands with which the operation `row` reaches `pointer`. Their mask is there even if it is empty.
    pub(super) fn memory_operands_of(&mut self, pointer: Value, row: &Row) -> Ids {
        let usage = row.pointers().next().map_or(Use::Read, |(_, usage)| usage);
        let (space, ty) = self.writer.module.types.as_pointer(self.type_of(pointer)).expect("a pointer");
        let operands = self.writer.memory_operands(space, ty, self.memory_behind(pointer, space), usage);
        if operands.is_empty() { Ids::from_slice(&[0]) } else { operands }
    }

    pub(super) fn memory_behind(&self, pointer: Value, space: Space) -> Memory {
        match space {
            Space::Buffer | Space::Device | Space::Uniform => {}
            Space::Shared => {
                return Memory { alignment: 0, qualities: Qualities::COHERENT | Qualities::WORKGROUP_SCOPE };
            }
            Space::Input
                if pointer
                    .as_global()
                    .is_some_and(|id| self.writer.volatile_inputs.contains(&self.writer.global_ids[id])) =>
            {
                return Memory { alignment: 0, qualities: Qualities::VOLATILE };
            }
            _ => return Memory::default(),
        }
        let (module, function) = (self.writer.module, self.function);
        let (types, mut root, mut reversed_path) = (&module.types, pointer, Values::new());
        while let Some(access) = function.producer(root).filter(|&inst| function[inst].op == Op::Access) {
            reversed_path.extend(function.args(access)[1..].iter().rev().copied());
            root = function.args(access)[0];
        }
        let Some(global) = root.as_global().map(|id| &module.globals[id]) else { return Memory::default() };
        let (mut ty, mut layout) = (global.ty(), Layout::new(global.packing.unwrap_or(Packing::Std430)));
        let mut qualities = global.decorations.qualities;
        // The lowest bit that is set in any term of the address.
        let mut terms = u64::from(global.decorations.alignment.unwrap_or(1));
        for (depth, &index) in reversed_path.iter().rev().enumerate() {
            let known = module.integer_of(index).map(|index| index as u64);
            let part = types.part(ty, known.unwrap_or(0) as u32).expect("an index into a composite");
            terms |= match types.kind(ty) {
                TypeKind::Struct(id) if space != Space::Device => {
                    qualities =
                        combine(qualities, types[id].members[known.unwrap_or(0) as usize].decorations.qualities);
                    0
                }
                _ if depth == 0 || space != Space::Device => 0,
                TypeKind::Struct(id) => {
                    let (members, position) = (&types[id].members, known.unwrap_or(0) as usize);
                    let offset = types.place_members(members, layout).nth(position).map_or(0, |(offset, _)| offset);
                    layout = layout.of_member(&members[position]);
                    qualities = combine(qualities, members[position].decorations.qualities);
                    offset
                }
                TypeKind::Numeric(matrix) if matrix.is_matrix() && layout.row_major => 1,
                TypeKind::Numeric(matrix) if matrix.is_matrix() => layout.matrix_stride(matrix).into(),
                TypeKind::Numeric(vector) => u64::from(vector.scalar.bytes()).wrapping_mul(known.unwrap_or(1)),
                _ => types.array_stride(part, layout).wrapping_mul(known.unwrap_or(1)),
            };
            ty = part;
        }
        Memory { alignment: 1 << terms.trailing_zeros(), qualities }
    }
}

impl Writer<'_> {
    /// The memory operands for a `ty` in `space`. A volatile image's handle is not itself volatile.
    pub(super) fn memory_operands(&mut self, space: Space, ty: Type, memory: Memory, usage: Use) -> Ids {
        let (mut mask, mut operands) = (MemoryAccess::empty(), Ids::new());
        mask.set(
            MemoryAccess::VOLATILE,
            self.flags.contains(InstFlags::VOLATILE) && space != Space::Handle
                || memory.qualities.contains(Qualities::VOLATILE),
        );
        mask.set(MemoryAccess::NONTEMPORAL, memory.qualities.contains(Qualities::NONTEMPORAL));
        mask.set(
            MemoryAccess::NON_PRIVATE_POINTER,
            memory.qualities.contains(Qualities::NON_PRIVATE) && self.has_vulkan_model(),
        );
        if space == Space::Device {
            mask |= MemoryAccess::ALIGNED;
            operands.push(memory.alignment.max(self.module.types.extent(ty, Layout::new(Packing::Scalar)).alignment));
        }
        if let Some(scope) = (space != Space::Input).then(|| self.coherence(memory.qualities)).flatten() {
            mask |= MemoryAccess::NON_PRIVATE_POINTER;
            mask |=
                if usage.writes() { MemoryAccess::MAKE_POINTER_AVAILABLE } else { MemoryAccess::MAKE_POINTER_VISIBLE };
            operands.push(scope);
        }
        if !mask.is_empty() {
            operands.insert(0, mask.bits());
        }
        operands
    }
}
