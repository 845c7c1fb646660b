//! The attachments and subpasses that some blobs' shaders imply.

use ash::vk;
use seedance_blob::{Binding, Blob, DescriptorType, Stage, State};

use super::RenderPassBuilder;
use crate::driver::runtime::{distinct_shaders, is_written, listed, pipeline_stage, texels};
use crate::error::{Error, Result, ensure};

/// Some stages, and how they access a resource.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::driver::runtime) struct Touch {
    pub stages: vk::PipelineStageFlags,
    pub access: vk::AccessFlags,
}

impl std::ops::BitOr for Touch {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { stages: self.stages | other.stages, access: self.access | other.access }
    }
}

impl Touch {
    fn of(stage: Stage, binding: &Binding) -> Self {
        let access = match binding.descriptor_type {
            DescriptorType::InputAttachment => vk::AccessFlags::INPUT_ATTACHMENT_READ,
            DescriptorType::UniformBuffer => vk::AccessFlags::UNIFORM_READ,
            _ if is_written(binding) => vk::AccessFlags::SHADER_READ | vk::AccessFlags::SHADER_WRITE,
            _ => vk::AccessFlags::SHADER_READ,
        };
        Self { stages: pipeline_stage(stage), access }
    }
}

pub(in crate::driver::runtime) struct Slot {
    pub name: String,
    pub format: vk::Format,
    pub samples: vk::SampleCountFlags,
    /// By the pipelines that follow the pass.
    pub afterwards: Touch,
}

/// Numbers are of attachments.
#[derive(Default)]
pub(in crate::driver::runtime) struct Subpass {
    pub colors: Vec<u32>,
    /// Empty, or one for each colour.
    pub resolves: Vec<Option<u32>>,
    pub depth: Option<u32>,
    pub writes_depth: bool,
    /// By `input_attachment_index`.
    pub inputs: Vec<Option<u32>>,
    /// What it reads and writes through other descriptors, by name.
    pub others: Vec<(String, Touch)>,
}

#[derive(Default)]
pub(in crate::driver::runtime) struct Plan {
    pub slots: Vec<Slot>,
    pub subpasses: Vec<Subpass>,
    /// What the pipelines that follow do through descriptors that are not attachments.
    pub afterwards: Vec<(String, Touch)>,
}

pub(super) fn format(format: seedance_blob::Format) -> vk::Format {
    vk::Format::from_raw(format.to_vulkan())
}

pub(super) fn samples(state: &State) -> vk::SampleCountFlags {
    vk::SampleCountFlags::from_raw(state.samples.to_vulkan())
}

fn bindings<'a>(blob: &'a Blob<'a>) -> impl Iterator<Item = (&'a Binding, Touch)> {
    distinct_shaders(blob).flat_map(|shader| {
        shader.reflection().bindings.iter().map(move |binding| (binding, Touch::of(shader.stage(), binding)))
    })
}

impl Plan {
    pub(super) fn new(wishes: &RenderPassBuilder<'_>) -> Result<Self> {
        ensure!(!wishes.subpasses.is_empty(), Misuse, "a render pass has no subpass");
        let mut plan = Self::default();
        for &(name, format) in &wishes.inputs {
            plan.slot(name, format, vk::SampleCountFlags::TYPE_1)?;
        }
        for blobs in &wishes.subpasses {
            let subpass = plan.subpass(wishes, blobs)?;
            plan.subpasses.push(subpass);
        }
        for &(source, target) in &wishes.resolves {
            plan.resolve(source, target)?;
        }
        for &blob in &wishes.followers {
            plan.follow(wishes, blob)?;
        }
        let is_idle = |&(number, _): &(u32, &Slot)| plan.subpasses.iter().all(|it| it.touch(number).is_none());
        if let Some((_, slot)) = (0..).zip(&plan.slots).find(is_idle) {
            return Err(Error::Misuse(format!("no subpass reads the attachment `{}`", slot.name)));
        }
        Ok(plan)
    }

    pub(super) fn find(&self, name: &str) -> Result<u32> {
        let known = || listed(self.slots.iter().map(|slot| &*slot.name));
        let position = self.slots.iter().position(|slot| slot.name == name).map(|position| position as u32);
        position.ok_or_else(|| Error::Misuse(format!("there is no attachment `{name}`; there are: {}", known())))
    }

    /// Finds or adds an attachment.
    fn slot(&mut self, name: &str, format: vk::Format, samples: vk::SampleCountFlags) -> Result<u32> {
        if self.slots.iter().all(|slot| slot.name != name) {
            self.slots.push(Slot { name: name.into(), format, samples, afterwards: Touch::default() });
        }
        let number = self.find(name)?;
        let slot = &self.slots[number as usize];
        let (first, second) = ((slot.format, slot.samples), (format, samples));
        ensure!(first == second, Misuse, "the attachment `{name}` is both {first:?} and {second:?}");
        Ok(number)
    }

    fn subpass(&mut self, wishes: &RenderPassBuilder<'_>, blobs: &[&Blob<'_>]) -> Result<Subpass> {
        let state = blobs.first().ok_or_else(|| Error::Misuse("a subpass has no blob".into()))?.state();
        let fragments = || blobs.iter().flat_map(|it| distinct_shaders(it)).filter(|it| it.stage() == Stage::Fragment);
        let outputs: Vec<_> = fragments().flat_map(|shader| &shader.reflection().outputs).collect();
        let mut subpass = Subpass::default();
        for (location, target) in (0..).zip(&state.color) {
            let output = outputs.iter().find(|output| output.location == location);
            let name = output.map_or_else(|| format!("color{location}"), |output| output.name.clone());
            let number = self.slot(wishes.name(&name), format(target.format), samples(state))?;
            ensure!(!subpass.colors.contains(&number), Misuse, "two outputs of a subpass are called `{name}`");
            subpass.colors.push(number);
        }
        let depth = state.depth.map(|depth| self.slot(wishes.name("depth"), format(depth), samples(state)));
        subpass.depth = depth.transpose()?;
        subpass.writes_depth = blobs.iter().any(|blob| super::writes_depth(blob.state()));
        for (binding, touch) in blobs.iter().flat_map(|blob| bindings(blob)) {
            let name = wishes.name(&binding.name);
            let Some(index) = binding.input_attachment_index.map(|index| index as usize) else {
                subpass.others.push((name.into(), touch));
                continue;
            };
            let number = self.find(name)?;
            let is_written = subpass.colors.contains(&number) || subpass.writes_depth && subpass.depth == Some(number);
            ensure!(!is_written, Misuse, "a subpass both reads and writes the attachment `{name}`");
            ensure!(index < 256, Unsupported, "the input attachment index {index} of `{name}`");
            subpass.inputs.resize(subpass.inputs.len().max(index + 1), None);
            let is_free = subpass.inputs[index].replace(number).is_none_or(|other| other == number);
            ensure!(is_free, Misuse, "`{name}` and another attachment both have the input index {index}");
        }
        Ok(subpass)
    }

    /// Resolves at the end of the last subpass that draws to `source`.
    fn resolve(&mut self, source: &str, target: &str) -> Result<()> {
        let number = self.find(source)?;
        let Slot { format, samples, .. } = self.slots[number as usize];
        let resolves = samples != vk::SampleCountFlags::TYPE_1 && !texels::has_depth(format);
        ensure!(resolves, Misuse, "`{source}` is not a multisampled colour attachment");
        let target = self.slot(target, format, vk::SampleCountFlags::TYPE_1)?;
        for subpass in self.subpasses.iter_mut().rev() {
            if let Some(location) = subpass.colors.iter().position(|&color| color == number) {
                subpass.resolves.resize(subpass.colors.len(), None);
                subpass.resolves[location] = Some(target);
                break;
            }
        }
        Ok(())
    }

    fn follow(&mut self, wishes: &RenderPassBuilder<'_>, blob: &Blob<'_>) -> Result<()> {
        let mut is_related = false;
        for (binding, touch) in bindings(blob) {
            let name = wishes.name(&binding.name);
            if let Some(slot) = self.slots.iter_mut().find(|slot| slot.name == name) {
                (slot.afterwards, is_related) = (slot.afterwards | touch, true);
            } else {
                let mut others = self.subpasses.iter().flat_map(|subpass| &subpass.others);
                is_related |= others.any(|(other, touch)| other == name && touch.writes());
                self.afterwards.push((name.into(), touch));
            }
        }
        let known = listed(self.slots.iter().map(|slot| &*slot.name));
        ensure!(is_related, Misuse, "`{}` reads nothing that the pass writes, which is: {known}", blob.name());
        Ok(())
    }
}
