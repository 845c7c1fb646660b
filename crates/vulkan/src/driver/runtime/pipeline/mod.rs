//! Pipelines and their layouts.

mod builder;
mod layouts;
pub(super) mod needs;
mod vertex;

use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use seedance_blob::{Binding, Blob, LayoutBinding, PipelineLayout, PushConstantRange, Scalar, Stage};

pub use self::builder::PipelineBuilder;
pub(crate) use self::layouts::KnownLayouts;
use self::layouts::Layouts;
pub use self::vertex::VertexLayout;
use super::{GroupBuilder, Name, Owned, listed};
use crate::error::{Error, Result};

/// A graphics or compute pipeline of one variant, with its layouts. Clones share it.
#[derive(Clone)]
pub struct Pipeline(pub(super) Arc<Inner>);

pub(super) struct Inner {
    pub owned: Owned,
    pub name: Name,
    raw: vk::Pipeline,
    pub layouts: Arc<Layouts>,
    pub layout: PipelineLayout,
    pub first_stage: Stage,
    /// The signature of its render pass, and its subpass.
    pub pass: Option<(u64, u32)>,
    pub depth_bias: bool,
    pub feeds: Vec<vertex::Feed>,
    pub declarations: Vec<(Stage, Binding)>,
    /// The members of its push-constant blocks.
    pub constants: Vec<(String, Range<usize>)>,
}

impl Pipeline {
    /// Starts to describe a pipeline of `blob`.
    pub fn builder<'a>(blob: &'a Blob<'a>) -> PipelineBuilder<'a> {
        PipelineBuilder::new(blob)
    }

    /// Starts to fill a descriptor set for it.
    pub fn group(&self, set: u32) -> GroupBuilder<'_> {
        GroupBuilder { pipeline: self, set, named: Vec::new() }
    }

    /// The blob's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The handle, which like those of the layouts lives as long as any clone.
    pub fn raw(&self) -> vk::Pipeline {
        self.0.raw
    }

    /// The pipeline layout.
    pub fn layout(&self) -> vk::PipelineLayout {
        self.0.layouts.raw
    }

    /// The layout of each set, by number.
    pub fn set_layouts(&self) -> &[vk::DescriptorSetLayout] {
        &self.0.layouts.sets
    }

    pub(super) fn bind_point(&self) -> vk::PipelineBindPoint {
        let computes = self.0.first_stage == Stage::Compute;
        if computes { vk::PipelineBindPoint::COMPUTE } else { vk::PipelineBindPoint::GRAPHICS }
    }

    /// Finds a binding by its name in the layout, or by a variable's or a block's in this variant.
    pub(super) fn binding(&self, set: u32, name: &str) -> Result<&LayoutBinding> {
        let all = self.0.layout.bindings(set);
        let declared = || {
            let is_named = |it: &Binding| it.name == name || it.block.as_ref().is_some_and(|block| block.name == name);
            let (_, declared) = self.0.declarations.iter().find(|(_, it)| it.set == set && is_named(it))?;
            all.iter().find(|binding| binding.binding == declared.binding)
        };
        all.iter().find(|binding| binding.name == name).or_else(declared).ok_or_else(|| {
            let known = listed(all.iter().map(|binding| &*binding.name));
            Error::Misuse(format!("set {set} of `{}` has no `{name}`; it has: {known}", self.name()))
        })
    }
}

pub(super) fn push_range(range: &PushConstantRange) -> vk::PushConstantRange {
    let stage_flags = vk::ShaderStageFlags::from_raw(range.stages.to_vulkan());
    vk::PushConstantRange { stage_flags, offset: range.offset, size: range.size }
}

/// For an integer, whether it is signed.
fn integer_sign(scalar: Scalar) -> Option<bool> {
    match scalar {
        Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => Some(true),
        Scalar::U8 | Scalar::U16 | Scalar::U32 | Scalar::U64 => Some(false),
        _ => None,
    }
}
