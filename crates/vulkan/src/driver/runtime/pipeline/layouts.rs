//! Set layouts and pipeline layouts, which all pipelines that define them alike share.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use ash::vk;
use seedance_blob::PipelineLayout;

use crate::Device;
use crate::driver::runtime::group::descriptor_type;
use crate::driver::runtime::{Owned, Scope, lock, signature};
use crate::driver::scope::create;
use crate::error::Result;

/// Those of one device, by signature.
#[derive(Default)]
pub(crate) struct KnownLayouts(Mutex<HashMap<u64, Weak<Layouts>>>);

pub(in crate::driver::runtime) struct Layouts {
    _owned: Owned,
    pub raw: vk::PipelineLayout,
    pub sets: Vec<vk::DescriptorSetLayout>,
    pub set_signatures: Vec<u64>,
    /// Equal for layouts between which bound sets and push constants stay valid.
    pub signature: u64,
}

impl Layouts {
    /// `layout` is within the device's limits.
    pub(super) fn get(device: &Device, layout: &PipelineLayout) -> Result<Arc<Self>> {
        let set_signatures: Vec<u64> = (0..layout.set_count()).map(|set| set_signature(layout, set)).collect();
        let signature = signature((&set_signatures, &layout.push_constants));
        let mut known = lock(&device.0.layouts.0);
        if let Some(layouts) = known.get(&signature).and_then(Weak::upgrade) {
            return Ok(layouts);
        }
        let (_owned, (sets, raw)) = Owned::make(device, |scope| create_layouts(scope, layout))?;
        let layouts = Arc::new(Self { _owned, raw, sets, set_signatures, signature });
        known.insert(signature, Arc::downgrade(&layouts));
        Ok(layouts)
    }
}

/// Equal for sets that Vulkan calls identically defined.
fn set_signature(layout: &PipelineLayout, set: u32) -> u64 {
    signature(Vec::from_iter(
        layout.bindings(set).iter().map(|it| (it.binding, it.descriptor_type, it.count, it.stages)),
    ))
}

fn create_layouts(
    scope: &mut Scope<'_>,
    layout: &PipelineLayout,
) -> Result<(Vec<vk::DescriptorSetLayout>, vk::PipelineLayout)> {
    let mut sets = Vec::new();
    for set in 0..layout.set_count() {
        let bindings = Vec::from_iter(layout.bindings(set).iter().map(|binding| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding.binding)
                .descriptor_type(descriptor_type(binding))
                .descriptor_count(binding.count)
                .stage_flags(vk::ShaderStageFlags::from_raw(binding.stages.to_vulkan()))
        }));
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: a blob's bindings have distinct numbers.
        sets.push(unsafe { create!(scope, create_descriptor_set_layout, destroy_descriptor_set_layout, &info) }?);
    }
    let ranges = Vec::from_iter(layout.push_constants.iter().map(super::push_range));
    let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&ranges);
    // SAFETY: a blob's ranges share no stage, and the layout is within the device's limits.
    let raw = unsafe { create!(scope, create_pipeline_layout, destroy_pipeline_layout, &info) }?;
    Ok((sets, raw))
}
