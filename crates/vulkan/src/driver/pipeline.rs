//! Shader stages and compute pipelines.

use std::ffi::CString;

use ash::vk;

use super::scope::{Scope, create};
use crate::Shader;
use crate::error::{Result, failed};

/// A shader module, and the storage that the description of its stage points into.
pub(super) struct Stage {
    kind: vk::ShaderStageFlags,
    module: vk::ShaderModule,
    entry: CString,
    constants: Vec<vk::SpecializationMapEntry>,
    values: Vec<u8>,
}

impl Stage {
    pub(super) fn new(scope: &mut Scope<'_>, kind: vk::ShaderStageFlags, shader: &Shader) -> Result<Self> {
        shader.check()?;
        let constants = shader.constants.iter().map(|(&id, value)| (id, &value[..]));
        Self::of(scope, kind, &shader.words, shader.entry.clone(), constants)
    }

    pub(super) fn of<'a>(
        scope: &mut Scope<'_>,
        kind: vk::ShaderStageFlags,
        words: &[u32],
        entry: CString,
        specialization: impl Iterator<Item = (u32, &'a [u8])>,
    ) -> Result<Self> {
        let info = vk::ShaderModuleCreateInfo::default().code(words);
        // SAFETY: the module is trusted, as the crate's documentation says.
        let module = unsafe { create!(scope, create_shader_module, destroy_shader_module, &info) }?;
        let (mut constants, mut values) = (Vec::new(), Vec::new());
        for (constant_id, value) in specialization {
            constants.push(vk::SpecializationMapEntry { constant_id, offset: values.len() as u32, size: value.len() });
            values.extend(value);
        }
        Ok(Self { kind, module, entry, constants, values })
    }

    pub(super) fn specialization(&self) -> vk::SpecializationInfo<'_> {
        vk::SpecializationInfo::default().map_entries(&self.constants).data(&self.values)
    }

    pub(super) fn info<'s>(&'s self, values: &'s vk::SpecializationInfo<'s>) -> vk::PipelineShaderStageCreateInfo<'s> {
        let info = vk::PipelineShaderStageCreateInfo::default().stage(self.kind).module(self.module).name(&self.entry);
        if self.constants.is_empty() { info } else { info.specialization_info(values) }
    }
}

/// What pipelines of both kinds are created with.
#[derive(Clone, Copy)]
pub(super) struct Creation {
    pub cache: vk::PipelineCache,
    pub layout: vk::PipelineLayout,
    pub flags: vk::PipelineCreateFlags,
}

impl Creation {
    pub(super) fn for_job(scope: &Scope<'_>, layout: vk::PipelineLayout) -> Self {
        Self { cache: vk::PipelineCache::null(), layout, flags: scope.pipeline_flags }
    }
}

pub(super) fn bind_compute(scope: &mut Scope<'_>, shader: &Shader, layout: vk::PipelineLayout) -> Result<()> {
    let stage = Stage::new(scope, vk::ShaderStageFlags::COMPUTE, shader)?;
    scope.pipeline = create_compute(scope, &stage, Creation::for_job(scope, layout))?.0;
    // SAFETY: it is a compute pipeline.
    unsafe { scope.device.cmd_bind_pipeline(scope.commands, vk::PipelineBindPoint::COMPUTE, scope.pipeline) };
    Ok(())
}

/// With whether the driver found it in the cache.
pub(super) fn create_compute(scope: &mut Scope<'_>, stage: &Stage, creation: Creation) -> Result<(vk::Pipeline, bool)> {
    let (device, specialization) = (scope.device, stage.specialization());
    let info = vk::ComputePipelineCreateInfo::default().stage(stage.info(&specialization)).layout(creation.layout);
    // SAFETY: `info` borrows all that it points to, and the module is trusted to fit the layout.
    unsafe {
        with_feedback(scope, "vkCreateComputePipelines", 1, |feedback| {
            device.create_compute_pipelines(creation.cache, &[info.flags(creation.flags).push_next(feedback)], None)
        })
    }
}

type Created = std::result::Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>;

/// Hands a new pipeline to the scope, and says whether the driver found it in the cache.
///
/// # Safety
/// `create` must make one pipeline, of so many stages, on the scope's device.
pub(super) unsafe fn with_feedback(
    scope: &mut Scope<'_>,
    call: &'static str,
    stages: usize,
    create: impl FnOnce(&mut vk::PipelineCreationFeedbackCreateInfo<'_>) -> Created,
) -> Result<(vk::Pipeline, bool)> {
    use vk::PipelineCreationFeedbackFlags as Flags;
    let (mut whole, mut parts) = (Default::default(), vec![Default::default(); stages]);
    let feedback = vk::PipelineCreationFeedbackCreateInfo::default().pipeline_creation_feedback(&mut whole);
    let created = create(&mut feedback.pipeline_stage_creation_feedbacks(&mut parts));
    // SAFETY: the caller vouches for the pipeline.
    let pipeline =
        unsafe { scope.own(created.map_err(|(_, result)| failed(call)(result))?[0], ash::Device::destroy_pipeline) };
    scope.context.instance.verdict()?;
    Ok((pipeline, whole.flags.contains(Flags::VALID | Flags::APPLICATION_PIPELINE_CACHE_HIT)))
}
