//! Which buffers and textures have been read and written since the last barrier.

use std::collections::{HashMap, HashSet};

use ash::vk::{self, Handle};

use crate::driver::runtime::{Buffer, Texture};

/// Handles of different types may have the same number.
pub(super) type Id = (vk::ObjectType, u64);

pub(super) fn id<H: Handle>(handle: H) -> Id {
    (H::TYPE, handle.as_raw())
}

/// One resource of one command.
#[derive(Clone, Copy)]
pub(super) struct Use<'a> {
    pub id: Id,
    pub name: &'a str,
    pub stage: vk::PipelineStageFlags,
    pub writes: bool,
}

impl<'a> Use<'a> {
    pub(super) fn buffer(buffer: &'a Buffer, stage: vk::PipelineStageFlags, writes: bool) -> Self {
        Self { id: id(buffer.raw()), name: &buffer.0.name, stage, writes }
    }

    pub(super) fn texture(texture: &'a Texture, stage: vk::PipelineStageFlags, writes: bool) -> Self {
        Self { id: id(texture.raw()), name: texture.name(), stage, writes }
    }
}

#[derive(Default)]
pub(super) struct Hazards {
    read: HashSet<Id>,
    /// By shaders and copies.
    written: HashSet<Id>,
    /// By render passes, with the stages that their dependencies let read it.
    drawn: HashMap<Id, vk::PipelineStageFlags>,
}

impl Hazards {
    pub(super) fn conflicts(&self, used: &Use<'_>) -> bool {
        self.written.contains(&used.id) || used.writes && self.read.contains(&used.id) || self.is_unreadable(used)
    }

    /// Whether it is an attachment of an earlier pass that did not foresee this use.
    pub(super) fn is_unreadable(&self, used: &Use<'_>) -> bool {
        self.drawn.get(&used.id).is_some_and(|stages| used.writes || !stages.contains(used.stage))
    }

    /// No barrier can come within a pass, so one comes before it unless nothing that it may touch is pending.
    pub(super) fn conflicts_with_pass(&self, mut attachments: impl Iterator<Item = Id>, stores: bool) -> bool {
        !self.written.is_empty()
            || stores && !(self.read.is_empty() && self.drawn.is_empty())
            || attachments.any(|id| self.read.contains(&id))
    }

    pub(super) fn note(&mut self, used: &Use<'_>) {
        if used.writes { &mut self.written } else { &mut self.read }.insert(used.id);
    }

    /// Layers of one texture may be drawn by different passes, so only what all of them foresee may read it.
    pub(super) fn note_drawn(&mut self, id: Id, readers: vk::PipelineStageFlags) {
        *self.drawn.entry(id).or_insert(readers) &= readers;
    }
}
