//! Pointers, and loads and stores through them.
//!
//! A pointer is three lanes: a descriptor's set and binding, its element, and an offset. The first two are also the
//! value of an image or a sampler. What kind of memory it points into is known before the run.

use seedance_ir::Scalar;
use seedance_ir::eval::lane::{self, Lane};

use crate::error::Result;
use crate::step::Register;
use crate::{Resources, Slot};

pub(crate) const HANDLE_LANES: u32 = 2;
pub(crate) const POINTER_LANES: u32 = 3;
pub(crate) const ELEMENT: usize = 1;
pub(crate) const OFFSET: usize = 2;

/// Each scalar of a value in a buffer, with its distance in bytes from the start of the value.
pub(crate) type Scalars = Vec<(u64, Scalar)>;

#[derive(Debug)]
pub(crate) enum Memory {
    /// The invocation's own lanes.
    Own,
    /// The lanes of the workgroup.
    Shared,
    Buffer(Scalars),
    PushConstants(Scalars),
}

/// One index of an access, which moves a pointer's [`ELEMENT`] or [`OFFSET`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Index {
    pub(crate) index: Register,
    pub(crate) count: u64,
    pub(crate) stride: u64,
    pub(crate) moves: usize,
}

pub(crate) fn pointer_to(slot: Slot, offset: u64) -> [Lane; POINTER_LANES as usize] {
    [u64::from(slot.set) << 32 | u64::from(slot.binding), slot.element.into(), offset]
}

pub(crate) fn slot_of(handle: &[Lane]) -> Slot {
    Slot {
        set: (handle[0] >> 32) as u32,
        binding: handle[0] as u32,
        element: handle[ELEMENT].try_into().unwrap_or(u32::MAX),
    }
}

/// An index out of range leaves the pointer beyond the end of any memory.
pub(crate) fn access(lanes: &mut [Lane], pointer: Register, indices: &[Index], out: Register) {
    lanes.copy_within(pointer.range(), out.first());
    for &Index { index, count, stride, moves } in indices {
        let (index, moved) = (lanes[index.first()], &mut lanes[out.first() + moves]);
        *moved = if index < count { moved.saturating_add(index.saturating_mul(stride)) } else { u64::MAX };
    }
}

/// `len` items from `offset` on, if they are all within `size`.
fn within(offset: u64, len: u32, size: usize) -> Option<std::ops::Range<usize>> {
    let end = offset.checked_add(len.into()).filter(|&end| end <= size as u64)?;
    Some(offset as usize..end as usize)
}

/// The memory that invocations have in common.
pub(crate) struct World<'a> {
    pub(crate) resources: &'a mut Resources,
    pub(crate) shared: Vec<Lane>,
    pub(crate) steps_left: u64,
}

impl World<'_> {
    pub(crate) fn load(&mut self, memory: &Memory, lanes: &mut [Lane], pointer: Register, out: Register) -> Result<()> {
        let (slot, offset) = (slot_of(&lanes[pointer.range()]), lanes[pointer.first() + OFFSET]);
        let size = if let Memory::Own = memory { lanes.len() } else { self.shared.len() };
        match (memory, within(offset, out.len, size)) {
            (Memory::Own, Some(from)) => lanes.copy_within(from, out.first()),
            (Memory::Shared, Some(from)) => lanes[out.range()].copy_from_slice(&self.shared[from]),
            (Memory::Own | Memory::Shared, None) => lanes[out.range()].fill(0),
            (Memory::Buffer(scalars), _) => {
                read(self.resources.buffer(slot)?, offset, scalars, &mut lanes[out.range()])
            }
            (Memory::PushConstants(scalars), _) => {
                read(&self.resources.push_constants, offset, scalars, &mut lanes[out.range()]);
            }
        }
        Ok(())
    }

    pub(crate) fn store(
        &mut self,
        memory: &Memory,
        lanes: &mut [Lane],
        pointer: Register,
        value: Register,
    ) -> Result<()> {
        let (slot, offset) = (slot_of(&lanes[pointer.range()]), lanes[pointer.first() + OFFSET]);
        let size = if let Memory::Own = memory { lanes.len() } else { self.shared.len() };
        match (memory, within(offset, value.len, size)) {
            (Memory::Own, Some(to)) => lanes.copy_within(value.range(), to.start),
            (Memory::Shared, Some(to)) => self.shared[to].copy_from_slice(&lanes[value.range()]),
            (Memory::Own | Memory::Shared, None) => {}
            (Memory::Buffer(scalars), _) => write(self.resources.buffer(slot)?, offset, scalars, &lanes[value.range()]),
            (Memory::PushConstants(_), _) => unreachable!("the verifier refuses a store to push constants"),
        }
        Ok(())
    }
}

fn read(bytes: &[u8], start: u64, scalars: &Scalars, out: &mut [Lane]) {
    for (out, &(offset, scalar)) in out.iter_mut().zip(scalars) {
        let place = within(start.saturating_add(offset), scalar.bytes(), bytes.len()).unwrap_or_default();
        *out = lane::from_memory(bytes[place].iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)), scalar);
    }
}

fn write(bytes: &mut [u8], start: u64, scalars: &Scalars, value: &[Lane]) {
    for (&lane, &(offset, scalar)) in value.iter().zip(scalars) {
        if let Some(place) = within(start.saturating_add(offset), scalar.bytes(), bytes.len()) {
            bytes[place].copy_from_slice(&lane::to_memory(lane, scalar).to_le_bytes()[..scalar.bytes() as usize]);
        }
    }
}
