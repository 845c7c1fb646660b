//! Draws and dispatches, and all that is checked before one is recorded.

use std::ops::Range;

use ash::vk::{self, PipelineStageFlags as Stages};
use seedance_blob::{Binding, Stage};

use super::bind::{index_size, suits};
use super::{Commands, Use, id};
use crate::driver::runtime::group::Bound;
use crate::driver::runtime::pipeline::needs::check_bound;
use crate::driver::runtime::{Buffer, Framebuffer, Group, Pipeline, is_written, pipeline_stage};
use crate::error::{Error, Result, ensure};

/// What a draw fetches, as far as the host knows.
#[derive(Default)]
struct Fetch<'a> {
    vertices: Range<u32>,
    instances: Range<u32>,
    indices: Option<Range<u32>>,
    arguments: Option<&'a Buffer>,
}

impl Commands<'_> {
    /// Draws these vertices of these instances.
    pub fn draw(&mut self, vertices: Range<u32>, instances: Range<u32>) -> Result<()> {
        let ([count, first], [copies, first_copy]) = (span(&vertices), span(&instances));
        self.prepare_draw("draw", Fetch { vertices, instances, ..Fetch::default() })?;
        // SAFETY: `prepare_draw` has checked the state and the ranges.
        unsafe { self.scope.device.cmd_draw(self.scope.commands, count, copies, first, first_copy) };
        Ok(())
    }

    /// Draws through these indices, adding `base` to each. Their values are on the device, and are not checked.
    pub fn draw_indexed(&mut self, indices: Range<u32>, base: i32, instances: Range<u32>) -> Result<()> {
        let ([count, first], [copies, first_copy]) = (span(&indices), span(&instances));
        self.prepare_draw("draw_indexed", Fetch { indices: Some(indices), instances, ..Fetch::default() })?;
        // SAFETY: `prepare_draw` has checked the state and the ranges.
        unsafe { self.scope.device.cmd_draw_indexed(self.scope.commands, count, copies, first, base, first_copy) };
        Ok(())
    }

    /// Makes `count` draws from packed `VkDrawIndirectCommand`s at the byte `offset`, whose values are not checked.
    pub fn draw_indirect(&mut self, arguments: &Buffer, offset: u64, count: u32) -> Result<()> {
        let stride = self.check_indirect::<vk::DrawIndirectCommand>("draw_indirect", arguments, offset, count)?;
        self.prepare_draw("draw_indirect", Fetch { arguments: Some(arguments), ..Fetch::default() })?;
        // SAFETY: the state and the arguments' place have been checked.
        unsafe { self.scope.device.cmd_draw_indirect(self.scope.commands, arguments.raw(), offset, count, stride) };
        Ok(())
    }

    /// The same with `VkDrawIndexedIndirectCommand`s.
    pub fn draw_indexed_indirect(&mut self, arguments: &Buffer, offset: u64, count: u32) -> Result<()> {
        let (call, raw) = ("draw_indexed_indirect", arguments.raw());
        let stride = self.check_indirect::<vk::DrawIndexedIndirectCommand>(call, arguments, offset, count)?;
        self.prepare_draw(call, Fetch { indices: Some(0..0), arguments: Some(arguments), ..Fetch::default() })?;
        // SAFETY: the state and the arguments' place have been checked.
        unsafe { self.scope.device.cmd_draw_indexed_indirect(self.scope.commands, raw, offset, count, stride) };
        Ok(())
    }

    /// Runs so many workgroups.
    pub fn dispatch(&mut self, groups @ [x, y, z]: [u32; 3]) -> Result<()> {
        self.scope.check_workgroups(groups)?;
        self.prepare_dispatch("dispatch", None)?;
        // SAFETY: the state and the counts have been checked.
        unsafe { self.scope.device.cmd_dispatch(self.scope.commands, x, y, z) };
        Ok(())
    }

    /// Runs the workgroups of the `VkDispatchIndirectCommand` at the byte `offset`, whose values are not checked.
    pub fn dispatch_indirect(&mut self, arguments: &Buffer, offset: u64) -> Result<()> {
        self.check_indirect::<vk::DispatchIndirectCommand>("dispatch_indirect", arguments, offset, 1)?;
        self.prepare_dispatch("dispatch_indirect", Some(arguments))?;
        // SAFETY: the state and the arguments' place have been checked.
        unsafe { self.scope.device.cmd_dispatch_indirect(self.scope.commands, arguments.raw(), offset) };
        Ok(())
    }

    /// Returns the size of a `T`.
    fn check_indirect<T>(&mut self, call: &str, arguments: &Buffer, offset: u64, count: u32) -> Result<u32> {
        let (name, stride) = (&arguments.0.name, size_of::<T>() as u64);
        self.use_buffer(call, arguments, vk::BufferUsageFlags::INDIRECT_BUFFER, offset, 4)?;
        arguments.check_range(&(offset..offset + stride * u64::from(count)))?;
        if count > 1 {
            self.scope.context.require("multiDrawIndirect", name)?;
            ensure!(count <= self.scope.limits().max_draw_indirect_count, Unsupported, "{count} draws from `{name}`");
        }
        Ok(stride as u32)
    }

    fn prepare_dispatch(&mut self, call: &'static str, arguments: Option<&Buffer>) -> Result<()> {
        self.outside(call)?;
        let pipeline = bound(&self.bindings.compute, call, "compute")?;
        let groups = self.groups(&pipeline)?;
        let mut uses = descriptor_uses(&pipeline, &groups, None)?;
        uses.extend(arguments.map(|buffer| Use::buffer(buffer, Stages::DRAW_INDIRECT, false)));
        self.order(&uses)?;
        self.flush(&pipeline);
        self.log(call, Some(&pipeline.0.name));
        Ok(())
    }

    fn prepare_draw(&mut self, call: &'static str, fetch: Fetch<'_>) -> Result<()> {
        let (framebuffer, subpass) = self.inside(call)?;
        let pipeline = bound(&self.bindings.graphics, call, "graphics")?;
        let (name, bindings) = (pipeline.name(), &self.bindings);
        ensure!(pipeline.0.first_stage == Stage::Vertex, Misuse, "`{name}` has no vertex shader for `{call}`");
        let made_for = pipeline.0.pass.filter(|pass| pass.0 == framebuffer.0.pass.0.signature);
        let (_, own) = made_for.ok_or_else(|| Error::Misuse(format!("`{name}` was not made for this render pass")))?;
        ensure!(own == subpass, Misuse, "`{name}` was made for subpass {own}, and this is subpass {subpass}");
        ensure!(bindings.viewport.is_some(), Misuse, "`{name}` draws before the viewport is set");
        ensure!(bindings.scissor.is_some(), Misuse, "`{name}` draws before the scissor is set");
        let has_bias = !pipeline.0.depth_bias || bindings.depth_bias.is_some();
        ensure!(has_bias, Misuse, "`{name}` draws before the depth bias is set");
        let (scissor, whole) = (bindings.scissor.unwrap_or_default(), framebuffer.area().extent);
        let is_within = scissor.offset.x as u32 + scissor.extent.width <= whole.width
            && scissor.offset.y as u32 + scissor.extent.height <= whole.height;
        ensure!(is_within, Misuse, "`{name}` draws with a scissor that leaves the framebuffer");

        let (fetched, groups) = (self.fetched(call, &pipeline, &fetch)?, self.groups(&pipeline)?);
        let mut uses = descriptor_uses(&pipeline, &groups, Some((&framebuffer, subpass)))?;
        if let Some(Use { name: texture, .. }) = uses.iter().find(|used| self.hazards.is_unreadable(used)) {
            let cure = "name it in that pass's `then`, or put a barrier between the passes";
            return Err(Error::Misuse(format!("`{name}` uses `{texture}`, which an earlier pass drew; {cure}")));
        }
        uses.extend(fetched.iter().map(|buffer| Use::buffer(buffer, Stages::VERTEX_INPUT, false)));
        uses.extend(fetch.arguments.map(|buffer| Use::buffer(buffer, Stages::DRAW_INDIRECT, false)));
        uses.iter().for_each(|used| self.hazards.note(used));
        self.flush(&pipeline);
        self.log(call, Some(&pipeline.0.name));
        Ok(())
    }

    /// The vertex and index buffers, each of which holds what the draw takes from it.
    fn fetched(&self, call: &str, pipeline: &Pipeline, fetch: &Fetch<'_>) -> Result<Vec<Buffer>> {
        let (name, mut buffers) = (pipeline.name(), Vec::new());
        for feed in &pipeline.0.feeds {
            let (number, input) = (feed.binding.binding, &feed.name);
            let missing = || Error::Misuse(format!("`{name}` needs vertex buffer {number}, for `{input}`"));
            let (buffer, offset) = self.bindings.vertices.get(&number).ok_or_else(missing)?;
            let (kind, records) = match feed.binding.input_rate {
                vk::VertexInputRate::INSTANCE => ("instances", &fetch.instances),
                _ => ("vertices", &fetch.vertices),
            };
            let last = u64::from(records.end.saturating_sub(1)) * u64::from(feed.binding.stride);
            let fits = records.is_empty() || offset + last + feed.reach <= buffer.size();
            ensure!(fits, Misuse, "`{name}` draws {kind} {records:?}, past the end of `{}`", buffer.0.name);
            buffers.push(buffer.clone());
        }
        if let Some(indices) = &fetch.indices {
            let missing = || Error::Misuse(format!("`{name}` needs an index buffer for `{call}`"));
            let (buffer, offset, kind) = self.bindings.indices.as_ref().ok_or_else(missing)?;
            let fits = offset + u64::from(indices.end.max(indices.start)) * index_size(*kind)? <= buffer.size();
            ensure!(fits, Misuse, "`{name}` draws indices {indices:?}, past the end of `{}`", buffer.0.name);
            buffers.push(buffer.clone());
        }
        Ok(buffers)
    }

    /// The group of each declaration that the pipeline uses. Its push constants are checked too.
    fn groups(&self, pipeline: &Pipeline) -> Result<Vec<Group>> {
        let name = pipeline.name();
        for (member, bytes) in &pipeline.0.constants {
            let is_pushed = self.bindings.pushed.get(bytes.clone()).is_some_and(|pushed| !pushed.contains(&false));
            ensure!(is_pushed, Misuse, "`{name}` needs the push constant `{member}`, in bytes {bytes:?}");
        }
        let group = |(_, Binding { name: wanted, set, .. }): &(Stage, Binding)| {
            let missing = || Error::Misuse(format!("`{name}` needs a group in set {set}, for `{wanted}`"));
            let (group, _) = self.bindings.groups.get(set).ok_or_else(missing)?;
            let other = group.0.pipeline.name();
            ensure!(
                suits(group, pipeline),
                Misuse,
                "`{name}` needs `{wanted}`, and set {set} is laid out for `{other}`"
            );
            Ok(group.clone())
        };
        used(pipeline).map(group).collect()
    }
}

/// The count and the first of a range.
fn span(range: &Range<u32>) -> [u32; 2] {
    [range.end.saturating_sub(range.start), range.start]
}

fn bound(pipeline: &Option<Pipeline>, call: &str, kind: &str) -> Result<Pipeline> {
    pipeline.clone().ok_or_else(|| Error::Misuse(format!("`{call}` comes before a {kind} pipeline is bound")))
}

fn used(pipeline: &Pipeline) -> impl Iterator<Item = &(Stage, Binding)> {
    pipeline.0.declarations.iter().filter(|(_, binding)| binding.used)
}

/// Checks each descriptor against its declaration and the active subpass.
fn descriptor_uses<'g>(
    pipeline: &Pipeline,
    groups: &'g [Group],
    subpass: Option<(&Framebuffer, u32)>,
) -> Result<Vec<Use<'g>>> {
    let mut uses = Vec::new();
    for ((stage, declared), group) in used(pipeline).zip(groups) {
        let (name, wanted, set) = (pipeline.name(), &declared.name, declared.set);
        let missing = || Error::Misuse(format!("`{name}` needs `{wanted}`, which the group in set {set} lacks"));
        let (stage, writes) = (pipeline_stage(*stage), is_written(declared));
        for bound in group.0.bindings.get(&declared.binding).ok_or_else(missing)? {
            check_bound(declared, bound)?;
            let used = match bound {
                Bound::Buffer(buffer, _) | Bound::Texels(buffer, _) => Use::buffer(buffer, stage, writes),
                Bound::Array(array) => Use::buffer(&array.buffer, stage, writes),
                Bound::Texture(texture, _) => Use::texture(texture, stage, writes),
                Bound::Sampler(_) => continue,
            };
            subpass
                .iter()
                .try_for_each(|&(framebuffer, index)| check_attachment(declared, &used, framebuffer, index))?;
            // The pass itself orders what happens to its attachments.
            uses.extend(declared.input_attachment_index.is_none().then_some(used));
        }
    }
    Ok(uses)
}

/// An input attachment has to be the framebuffer's, and nothing else may be.
fn check_attachment(declared: &Binding, used: &Use<'_>, framebuffer: &Framebuffer, subpass: u32) -> Result<()> {
    let (wanted, given, attachments) = (&declared.name, used.name, &framebuffer.0.attachments);
    let inputs = &framebuffer.0.pass.0.plan.subpasses[subpass as usize].inputs;
    match declared.input_attachment_index.and_then(|index| *inputs.get(index as usize)?) {
        Some(number) => {
            let texture = &attachments[number as usize].texture;
            let there = texture.name();
            ensure!(
                id(texture.raw()) == used.id,
                Misuse,
                "`{wanted}` is bound to `{given}`, not to the pass's `{there}`"
            );
        }
        None => {
            let is_attached = attachments.iter().any(|attachment| id(attachment.texture.raw()) == used.id);
            ensure!(!is_attached, Misuse, "`{wanted}` is bound to `{given}`, which is an attachment of this pass");
        }
    }
    Ok(())
}
