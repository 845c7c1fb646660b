//! Shader stages and compute pipelines.

use std::ffi::CStr;

use ash::vk;

use super::scope::{Scope, create};
use crate::Shader;
use crate::error::{Result, failed};

/// A shader module, and the storage that the description of its stage points into.
pub(super) struct Stage<'a> {
    kind: vk::ShaderStageFlags,
    module: vk::ShaderModule,
    entry: &'a CStr,
    constants: Vec<vk::SpecializationMapEntry>,
    values: Vec<u8>,
}

impl<'a> Stage<'a> {
    pub(super) fn new(scope: &mut Scope<'_>, kind: vk::ShaderStageFlags, shader: &'a Shader) -> Result<Self> {
        shader.check()?;
        let info = vk::ShaderModuleCreateInfo::default().code(&shader.words);
        // SAFETY: the module is trusted, as the crate's documentation says.
        let module = unsafe { create!(scope, create_shader_module, destroy_shader_module, &info) }?;
        let (mut constants, mut values) = (Vec::new(), Vec::new());
        for (&constant_id, value) in &shader.constants {
            constants.push(vk::SpecializationMapEntry { constant_id, offset: values.len() as u32, size: value.len() });
            values.extend(value);
        }
        Ok(Self { kind, module, entry: &shader.entry, constants, values })
    }

    pub(super) fn specialization(&self) -> vk::SpecializationInfo<'_> {
        vk::SpecializationInfo::default().map_entries(&self.constants).data(&self.values)
    }

    pub(super) fn info<'s>(&'s self, values: &'s vk::SpecializationInfo<'s>) -> vk::PipelineShaderStageCreateInfo<'s> {
        let info = vk::PipelineShaderStageCreateInfo::default().stage(self.kind).module(self.module).name(self.entry);
        if self.constants.is_empty() { info } else { info.specialization_info(values) }
    }
}

pub(super) fn bind_compute(scope: &mut Scope<'_>, shader: &Shader, layout: vk::PipelineLayout) -> Result<()> {
    let stage = Stage::new(scope, vk::ShaderStageFlags::COMPUTE, shader)?;
    let specialization = stage.specialization();
    let info = vk::ComputePipelineCreateInfo::default().stage(stage.info(&specialization)).layout(layout);
    // SAFETY: `info` borrows all that it points to, and the module is trusted to fit the layout.
    unsafe {
        let created = scope.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
        let pipelines = created.map_err(|(_, result)| failed("vkCreateComputePipelines")(result))?;
        bind(scope, vk::PipelineBindPoint::COMPUTE, pipelines[0])
    }
}

/// Hands a pipeline to the scope and binds it.
///
/// # Safety
/// The pipeline must be new and made for this bind point.
pub(super) unsafe fn bind(scope: &mut Scope<'_>, point: vk::PipelineBindPoint, pipeline: vk::Pipeline) -> Result<()> {
    // SAFETY: the caller vouches for the pipeline.
    unsafe {
        scope.own(pipeline, ash::Device::destroy_pipeline);
        scope.context.instance.verdict()?;
        scope.device.cmd_bind_pipeline(scope.commands, point, pipeline);
    }
    Ok(())
}
