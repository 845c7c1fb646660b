//! The state that draws and dispatches use.
//!
//! Groups and push constants reach Vulkan only at a draw or a dispatch, when the layout is known. So they can be given
//! in any order, and stay given when another pipeline's layout disturbs them.

use std::collections::{BTreeMap, BTreeSet};

use ash::vk;
use bytemuck::NoUninit;

use super::{Commands, id};
use crate::driver::runtime::pipeline::push_range;
use crate::driver::runtime::{Buffer, Group, Pipeline};
use crate::error::{Error, Result, ensure};

#[derive(Default)]
pub(super) struct Bindings {
    pub graphics: Option<Pipeline>,
    pub compute: Option<Pipeline>,
    /// By set, with their dynamic offsets.
    pub groups: BTreeMap<u32, (Group, Vec<u32>)>,
    pub vertices: BTreeMap<u32, (Buffer, u64)>,
    pub indices: Option<(Buffer, u64, vk::IndexType)>,
    pub viewport: Option<[f32; 6]>,
    pub scissor: Option<vk::Rect2D>,
    pub depth_bias: Option<[f32; 2]>,
    constants: Vec<u8>,
    /// Which bytes of the constants were given.
    pub pushed: Vec<bool>,
    /// For graphics and for compute: the layout last used, and the sets that Vulkan has as they are in `groups`.
    sent_sets: [(u64, BTreeSet<u32>); 2],
    /// The layout through which Vulkan has the present constants.
    sent_constants: Option<u64>,
}

impl Commands<'_> {
    /// Binds a graphics or a compute pipeline; one of each stays bound.
    pub fn bind_pipeline(&mut self, pipeline: &Pipeline) -> Result<()> {
        self.recording("bind_pipeline")?;
        self.keep(id(pipeline.raw()), &pipeline.0.owned, pipeline.name(), pipeline)?;
        let (point, bindings) = (pipeline.bind_point(), &mut self.bindings);
        let is_graphics = point == vk::PipelineBindPoint::GRAPHICS;
        let bound = if is_graphics { &mut bindings.graphics } else { &mut bindings.compute };
        if bound.replace(pipeline.clone()).is_some_and(|old| old.raw() == pipeline.raw()) {
            return Ok(());
        }
        // SAFETY: the pipeline is for this bind point.
        unsafe { self.scope.device.cmd_bind_pipeline(self.scope.commands, point, pipeline.raw()) };
        if is_graphics && !pipeline.0.depth_bias {
            // Static state overwrites what was set.
            bindings.depth_bias = None;
        }
        self.log("bind_pipeline", Some(&pipeline.0.name));
        Ok(())
    }

    /// Binds a group to its set, for draws and dispatches. `elements` chooses one of each named
    /// [`DynamicArray`](crate::DynamicArray); the others show their first.
    pub fn bind_group(&mut self, group: &Group, elements: &[(&str, u32)]) -> Result<()> {
        self.recording("bind_group")?;
        let (set, offsets) = (group.0.set, group.dynamic_offsets(elements)?);
        self.keep(id(group.raw()), &group.0.owned, group.0.pipeline.name(), group)?;
        if self.bindings.groups.get(&set).is_none_or(|old| old.0.raw() != group.raw() || old.1 != offsets) {
            self.bindings.groups.insert(set, (group.clone(), offsets));
            self.bindings.sent_sets.iter_mut().for_each(|(_, sets)| _ = sets.remove(&set));
        }
        Ok(())
    }

    /// Sets the push constants from the byte `offset`.
    pub fn push_constants<T: NoUninit>(&mut self, offset: u32, value: &T) -> Result<()> {
        self.recording("push_constants")?;
        let (bytes, most) = (bytemuck::bytes_of(value), self.scope.limits().max_push_constants_size as usize);
        let range = offset as usize..(offset as usize).saturating_add(bytes.len());
        ensure!(range.end <= most, Unsupported, "push constants in bytes {range:?}");
        let Bindings { constants, pushed, sent_constants, .. } = &mut self.bindings;
        constants.resize(constants.len().max(range.end), 0);
        pushed.resize(constants.len(), false);
        pushed[range.clone()].fill(true);
        if constants[range.clone()] != *bytes {
            constants[range].copy_from_slice(bytes);
            *sent_constants = None;
        }
        Ok(())
    }

    /// Binds a vertex buffer from the byte `offset`.
    pub fn bind_vertices(&mut self, binding: u32, buffer: &Buffer, offset: u64) -> Result<()> {
        self.use_buffer("bind_vertices", buffer, vk::BufferUsageFlags::VERTEX_BUFFER, offset, 1)?;
        ensure!(binding < self.scope.limits().max_vertex_input_bindings, Unsupported, "vertex buffer {binding}");
        let old = self.bindings.vertices.insert(binding, (buffer.clone(), offset));
        if old.is_none_or(|old| (old.0.raw(), old.1) != (buffer.raw(), offset)) {
            // SAFETY: the binding is within the limit, and the offset within a vertex buffer.
            unsafe {
                self.scope.device.cmd_bind_vertex_buffers(self.scope.commands, binding, &[buffer.raw()], &[offset])
            };
            self.log("bind_vertices", Some(&buffer.0.name));
        }
        Ok(())
    }

    /// Binds 16-bit or 32-bit indices from the byte `offset`.
    pub fn bind_indices(&mut self, buffer: &Buffer, offset: u64, kind: vk::IndexType) -> Result<()> {
        self.use_buffer("bind_indices", buffer, vk::BufferUsageFlags::INDEX_BUFFER, offset, index_size(kind)?)?;
        let old = self.bindings.indices.replace((buffer.clone(), offset, kind));
        if old.is_none_or(|old| (old.0.raw(), old.1, old.2) != (buffer.raw(), offset, kind)) {
            // SAFETY: the offset is that of an index within an index buffer.
            unsafe { self.scope.device.cmd_bind_index_buffer(self.scope.commands, buffer.raw(), offset, kind) };
            self.log("bind_indices", Some(&buffer.0.name));
        }
        Ok(())
    }

    /// Sets the viewport, with depths from 0 to 1, and the scissor to one rectangle.
    pub fn set_area(&mut self, area: vk::Rect2D) -> Result<()> {
        let viewport = vk::Viewport::default().x(area.offset.x as f32).y(area.offset.y as f32).max_depth(1.0);
        self.set_viewport(viewport.width(area.extent.width as f32).height(area.extent.height as f32))?;
        self.set_scissor(area)
    }

    /// Sets the viewport. A negative height flips the picture.
    pub fn set_viewport(&mut self, viewport: vk::Viewport) -> Result<()> {
        self.recording("set_viewport")?;
        let vk::Viewport { x, y, width, height, min_depth, max_depth } = viewport;
        let limits = self.scope.limits();
        let ([low, high], [widest, tallest]) = (limits.viewport_bounds_range, limits.max_viewport_dimensions);
        let fits = [x, y, x + width, y + height].iter().all(|edge| (low..=high).contains(edge))
            && [min_depth, max_depth].iter().all(|depth| (0.0..=1.0).contains(depth))
            && (width > 0.0 && width <= widest as f32 && height.abs() <= tallest as f32);
        ensure!(fits, Misuse, "{viewport:?} is empty or out of range");
        let numbers = [x, y, width, height, min_depth, max_depth];
        if self.bindings.viewport.replace(numbers) != Some(numbers) {
            // SAFETY: the viewport was checked above.
            unsafe { self.scope.device.cmd_set_viewport(self.scope.commands, 0, &[viewport]) };
            self.log("set_viewport", None);
        }
        Ok(())
    }

    /// Sets the scissor.
    pub fn set_scissor(&mut self, scissor: vk::Rect2D) -> Result<()> {
        self.recording("set_scissor")?;
        let fits = |start: i32, length| start >= 0 && start.checked_add_unsigned(length).is_some();
        let vk::Rect2D { offset, extent } = scissor;
        ensure!(fits(offset.x, extent.width) && fits(offset.y, extent.height), Misuse, "{scissor:?} is out of range");
        if self.bindings.scissor.replace(scissor) != Some(scissor) {
            // SAFETY: the scissor was checked above.
            unsafe { self.scope.device.cmd_set_scissor(self.scope.commands, 0, &[scissor]) };
            self.log("set_scissor", None);
        }
        Ok(())
    }

    /// Sets the depth bias. Binding a pipeline without depth bias unsets it.
    pub fn set_depth_bias(&mut self, constant: f32, slope: f32) -> Result<()> {
        self.recording("set_depth_bias")?;
        let is_static = self.bindings.graphics.as_ref().is_none_or(|pipeline| !pipeline.0.depth_bias);
        ensure!(!is_static, Misuse, "`set_depth_bias` comes without a bound pipeline that has depth bias");
        if self.bindings.depth_bias.replace([constant, slope]) != Some([constant, slope]) {
            // SAFETY: without a clamp, any values will do.
            unsafe { self.scope.device.cmd_set_depth_bias(self.scope.commands, constant, 0.0, slope) };
            self.log("set_depth_bias", None);
        }
        Ok(())
    }

    /// Checks and keeps a buffer that has at least `unit` bytes at `offset`, a multiple of that.
    pub(super) fn use_buffer(
        &mut self,
        call: &str,
        buffer: &Buffer,
        usage: vk::BufferUsageFlags,
        offset: u64,
        unit: u64,
    ) -> Result<()> {
        let name = &buffer.0.name;
        self.recording(call)?;
        buffer.check_usage(usage)?;
        buffer.check_range(&(offset..offset.saturating_add(unit)))?;
        ensure!(offset.is_multiple_of(unit), Misuse, "the offset {offset} into `{name}` is not a multiple of {unit}");
        self.keep(id(buffer.raw()), &buffer.0.owned, name, buffer)
    }

    /// Sends the groups and the constants that Vulkan does not have yet under this pipeline's layout.
    pub(super) fn flush(&mut self, pipeline: &Pipeline) {
        let (device, raw, inner, point) = (self.scope.device, self.scope.commands, &pipeline.0, pipeline.bind_point());
        let Bindings { groups, constants, sent_sets, sent_constants, .. } = &mut self.bindings;
        let (layout, sent) = &mut sent_sets[usize::from(point == vk::PipelineBindPoint::COMPUTE)];
        if std::mem::replace(layout, inner.layouts.signature) != inner.layouts.signature {
            sent.clear();
        }
        let mut calls = Vec::new();
        for (&set, (group, offsets)) in groups.iter() {
            if suits(group, pipeline) && sent.insert(set) {
                // SAFETY: the set's layout is the pipeline's, and `Group::dynamic_offsets` made the offsets.
                unsafe { device.cmd_bind_descriptor_sets(raw, point, pipeline.layout(), set, &[group.raw()], offsets) };
                calls.push("bind_group");
            }
        }
        if sent_constants.replace(inner.layouts.signature) != Some(inner.layouts.signature) {
            for range in inner.layout.push_constants.iter().map(push_range) {
                let (start, end) = (range.offset as usize, (range.offset + range.size) as usize);
                constants.resize(constants.len().max(end), 0);
                let bytes = &constants[start..end];
                // SAFETY: it is a whole range of the layout, which overlaps no other.
                unsafe { device.cmd_push_constants(raw, pipeline.layout(), range.stage_flags, range.offset, bytes) };
                calls.push("push_constants");
            }
        }
        calls.into_iter().for_each(|call| self.log(call, Some(&inner.name)));
    }
}

pub(super) fn suits(group: &Group, pipeline: &Pipeline) -> bool {
    let set = group.0.set as usize;
    pipeline.0.layouts.set_signatures.get(set) == Some(&group.0.pipeline.0.layouts.set_signatures[set])
}

pub(super) fn index_size(kind: vk::IndexType) -> Result<u64> {
    match kind {
        vk::IndexType::UINT16 => Ok(2),
        vk::IndexType::UINT32 => Ok(4),
        _ => Err(Error::Misuse(format!("indices are UINT16 or UINT32, not {kind:?}"))),
    }
}
