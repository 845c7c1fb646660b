//! Render passes that are worked out from shaders.

mod dependencies;
mod framebuffer;
mod plan;

use std::sync::Arc;

use ash::vk;
use seedance_blob::{Blob, Stage, State, Variant};

pub use self::framebuffer::{Attachment, Framebuffer};
use self::plan::{Plan, Subpass};
use super::{Owned, Scope, signature, texels};
use crate::Device;
use crate::driver::scope::create;
use crate::error::{Error, Result, ensure};

/// Subpasses, their attachments and the dependencies between them. Clones share it.
///
/// A colour attachment is named after the fragment output that writes it, and the depth attachment is `depth`. An
/// input attachment reads the attachment that has its name.
#[derive(Clone)]
pub struct RenderPass(pub(super) Arc<Inner>);

pub(super) struct Inner {
    pub owned: Owned,
    pub plan: Plan,
    /// Equal for passes that Vulkan calls compatible.
    pub signature: u64,
    raw: vk::RenderPass,
    dependencies: Vec<vk::SubpassDependency>,
}

/// The blobs that draw in a [`RenderPass`], and those that read its results.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RenderPassBuilder<'a> {
    subpasses: Vec<Vec<&'a Blob<'a>>>,
    followers: Vec<&'a Blob<'a>>,
    aliases: Vec<(&'a str, &'a str)>,
    inputs: Vec<(&'a str, vk::Format)>,
    resolves: Vec<(&'a str, &'a str)>,
}

impl<'a> RenderPassBuilder<'a> {
    /// Adds a subpass in which any variant of these blobs may draw. Their state gives the formats.
    pub fn subpass(mut self, blobs: &[&'a Blob<'a>]) -> Self {
        self.subpasses.push(blobs.to_vec());
        self
    }

    /// Says that a blob runs after the pass, and uses its attachments through descriptors of the same names.
    pub fn then(mut self, blob: &'a Blob<'a>) -> Self {
        self.followers.push(blob);
        self
    }

    /// Makes an output, a descriptor or `depth` stand for the attachment of another name.
    pub fn alias(mut self, name: &'a str, attachment: &'a str) -> Self {
        self.aliases.push((name, attachment));
        self
    }

    /// Declares an input attachment that no earlier subpass writes.
    pub fn input(mut self, attachment: &'a str, format: vk::Format) -> Self {
        self.inputs.push((attachment, format));
        self
    }

    /// Resolves a multisampled colour attachment into a new one.
    pub fn resolve(mut self, attachment: &'a str, into: &'a str) -> Self {
        self.resolves.push((attachment, into));
        self
    }

    /// Makes the pass.
    pub fn build(self, device: &Device) -> Result<RenderPass> {
        let plan = Plan::new(&self)?;
        check_support(device, &plan)?;
        let dependencies = dependencies::derive(&plan);
        let general = vk::AttachmentDescription::default().initial_layout(vk::ImageLayout::GENERAL);
        let ends = vec![general.final_layout(vk::ImageLayout::GENERAL); plan.slots.len()];
        let (owned, raw) = Owned::make(device, |scope| create(scope, &plan, &dependencies, &ends))?;
        let signature = signature((
            Vec::from_iter(plan.slots.iter().map(|slot| (slot.format, slot.samples))),
            Vec::from_iter(plan.subpasses.iter().map(|it| (&it.colors, &it.resolves, it.depth, &it.inputs))),
            Vec::from_iter(plan.subpasses.iter().map(|subpass| subpass.writes_depth)),
            format!("{dependencies:?}"),
        ));
        let pass = RenderPass(Arc::new(Inner { owned, plan, signature, raw, dependencies }));
        for (index, blobs) in (0..).zip(&self.subpasses) {
            blobs.iter().try_for_each(|blob| pass.check_state(index, blob).map(drop))?;
        }
        Ok(pass)
    }

    fn name<'n>(&'n self, name: &'n str) -> &'n str {
        self.aliases.iter().find(|alias| alias.0 == name).map_or(name, |alias| alias.1)
    }
}

impl RenderPass {
    /// Starts to describe a pass.
    pub fn builder<'a>() -> RenderPassBuilder<'a> {
        RenderPassBuilder::default()
    }

    /// A handle that is compatible with those of all its framebuffers.
    pub fn raw(&self) -> vk::RenderPass {
        self.0.raw
    }

    /// What was derived: at most one dependency for each pair of subpasses.
    pub fn dependencies(&self) -> &[vk::SubpassDependency] {
        &self.0.dependencies
    }

    fn check_state(&self, index: u32, blob: &Blob<'_>) -> Result<&Subpass> {
        let (plan, name, state) = (&self.0.plan, blob.name(), blob.state());
        let subpass = plan.subpasses.get(index as usize);
        let subpass = subpass.ok_or_else(|| Error::Misuse(format!("the pass has no subpass {index} for `{name}`")))?;
        let slots = subpass.colors.iter().chain(&subpass.depth).map(|&number| &plan.slots[number as usize]);
        let has = Vec::from_iter(slots.map(|slot| (slot.format, slot.samples)));
        let formats = state.color.iter().map(|target| target.format).chain(state.depth);
        let needs = Vec::from_iter(formats.map(|format| (plan::format(format), plan::samples(state))));
        ensure!(has == needs, Misuse, "`{name}` draws to {needs:?}, and subpass {index} has {has:?}");
        let may_write = subpass.writes_depth || !writes_depth(state);
        ensure!(may_write, Misuse, "`{name}` writes depth, which subpass {index} only reads");
        Ok(subpass)
    }

    /// Fails unless the variant can draw in the subpass.
    pub(super) fn check_pipeline(&self, index: u32, blob: &Blob<'_>, variant: Variant<'_>) -> Result<()> {
        let subpass = self.check_state(index, blob)?;
        for binding in variant.shader(Stage::Fragment).iter().flat_map(|shader| &shader.reflection().bindings) {
            let is_there = |input: u32| subpass.inputs.get(input as usize).is_some_and(Option::is_some);
            let (input, name) = (&binding.name, blob.name());
            let is_there = binding.input_attachment_index.is_none_or(is_there);
            ensure!(is_there, Misuse, "`{name}` reads `{input}`, which is no input of subpass {index}");
        }
        Ok(())
    }
}

fn writes_depth(state: &State) -> bool {
    state.depth.is_some() && state.depth_test && state.depth_write
}

fn check_support(device: &Device, plan: &Plan) -> Result<()> {
    use vk::FormatFeatureFlags as Feature;
    let limits = &device.0.adapter.limits;
    for plan::Slot { name, format, samples, .. } in &plan.slots {
        let (feature, counts) = match texels::has_depth(*format) {
            true => (Feature::DEPTH_STENCIL_ATTACHMENT, limits.framebuffer_depth_sample_counts),
            false => (Feature::COLOR_ATTACHMENT, limits.framebuffer_color_sample_counts),
        };
        let fits = device.0.format_properties(*format).optimal_tiling_features.contains(feature);
        ensure!(fits && counts.contains(*samples), Unsupported, "the attachment `{name}`: {format:?}, {samples:?}");
    }
    for Subpass { colors, inputs, .. } in &plan.subpasses {
        let fits = colors.len() <= limits.max_color_attachments as usize
            && inputs.len() <= limits.max_per_stage_descriptor_input_attachments as usize;
        ensure!(fits, Unsupported, "a subpass with {} colours and {} inputs", colors.len(), inputs.len());
    }
    Ok(())
}

/// `ends` gives each attachment its load and store operations and its outer layouts, which compatibility ignores.
fn create(
    scope: &mut Scope<'_>,
    plan: &Plan,
    dependencies: &[vk::SubpassDependency],
    ends: &[vk::AttachmentDescription],
) -> Result<vk::RenderPass> {
    let attachments = ends.iter().zip(&plan.slots).map(|(ends, slot)| ends.format(slot.format).samples(slot.samples));
    let attachments: Vec<_> = attachments.collect();
    let references: Vec<_> = (0..plan.subpasses.len()).map(|index| References::new(plan, index)).collect();
    let subpasses: Vec<_> = references.iter().map(References::describe).collect();
    let info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
    // SAFETY: the plan's numbers are of its own attachments, whose formats the device supports.
    unsafe { create!(scope, create_render_pass, destroy_render_pass, &info.dependencies(dependencies)) }
}

/// What the description of a subpass points to.
struct References {
    colors: Vec<vk::AttachmentReference>,
    resolves: Vec<vk::AttachmentReference>,
    depth: Option<vk::AttachmentReference>,
    inputs: Vec<vk::AttachmentReference>,
    preserved: Vec<u32>,
}

impl References {
    fn new(plan: &Plan, index: usize) -> Self {
        let (before, after) = plan.subpasses.split_at(index);
        let subpass = &after[0];
        let reference = |number: Option<u32>| {
            let Some(attachment) = number else {
                return vk::AttachmentReference::default().attachment(vk::ATTACHMENT_UNUSED);
            };
            let format = plan.slots[attachment as usize].format;
            let layout = match (subpass.inputs.contains(&number), texels::has_depth(format)) {
                (true, _) => texels::read_only_layout(format),
                (_, true) => vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
                _ => vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL,
            };
            vk::AttachmentReference { attachment, layout }
        };
        let is_in = |subpasses: &[Subpass], number| subpasses.iter().any(|it| it.touch(number).is_some());
        let skipped = (0..plan.slots.len() as u32).filter(|&number| subpass.touch(number).is_none());
        Self {
            colors: subpass.colors.iter().copied().map(Some).map(reference).collect(),
            resolves: subpass.resolves.iter().copied().map(reference).collect(),
            depth: subpass.depth.map(Some).map(reference),
            inputs: subpass.inputs.iter().copied().map(reference).collect(),
            preserved: skipped.filter(|&number| is_in(before, number)).collect(),
        }
    }

    fn describe(&self) -> vk::SubpassDescription<'_> {
        let mut subpass = vk::SubpassDescription::default()
            .color_attachments(&self.colors)
            .input_attachments(&self.inputs)
            .preserve_attachments(&self.preserved);
        if !self.resolves.is_empty() {
            subpass = subpass.resolve_attachments(&self.resolves);
        }
        self.depth.iter().fold(subpass, vk::SubpassDescription::depth_stencil_attachment)
    }
}
