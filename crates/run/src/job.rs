//! A shader with everything that it needs to run.

use seedance::blob::{Access, BaseType, Binding, DescriptorType, Scalar, Variant};
use seedance::{Reflection, Shader, Stage};

use crate::block::Block;
use crate::code::Code;
use crate::error::{Error, Result, unknown};
use crate::picture::{Picture, check_size};
use crate::texture::Texture;
use crate::uniform;
use crate::varying::Varyings;

/// The most descriptors of one binding.
const MAX_ELEMENTS: u32 = 1024;

/// The most workgroups along one axis that every device takes.
const MAX_GROUPS: u32 = 65_535;

#[derive(Clone, Debug)]
pub struct Job<'a> {
    pub(crate) shader: Code<'a>,
    pub(crate) size: [u32; 2],
    pub(crate) work: Work,
    pub(crate) descriptors: Vec<Descriptor<'a>>,
    pub(crate) push_constants: Option<Block<'a>>,
    /// Another compiler's module may refer to bindings that ours does not.
    pub(crate) binds_unused: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Work {
    /// With the number of components in the output at location 0, which is 0 if there is none.
    Draw(Varyings, usize),
    Dispatch([u32; 3]),
}

/// A binding. All elements of an array start alike.
#[derive(Clone, Debug)]
pub(crate) struct Descriptor<'a> {
    pub(crate) binding: &'a Binding,
    pub(crate) contents: Contents<'a>,
}

impl Descriptor<'_> {
    fn can_be_bound(&self) -> bool {
        !matches!(self.contents, Contents::Unused) && self.binding.count.default_value() <= Some(MAX_ELEMENTS)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Contents<'a> {
    Block(Block<'a>),
    Texture(Texture),
    Sampler,
    /// An image that the code does not refer to.
    Unused,
}

/// How a descriptor's sampler differs from the others. All repeat, and compare by less-or-equal if at all.
pub(crate) struct Sampling {
    pub(crate) is_linear: bool,
    pub(crate) compares: bool,
}

fn is_written(binding: &Binding) -> bool {
    binding.used && matches!(binding.access, Access::Write | Access::ReadWrite)
}

fn is_written_image(binding: &Binding) -> bool {
    is_written(binding) && binding.descriptor_type == DescriptorType::StorageImage
}

impl<'a> Job<'a> {
    /// `size` is that of the target and of storage images. Unless `groups` is given, a compute shader that writes an
    /// image gets an invocation for each pixel, and any other gets one workgroup.
    pub fn new(shader: &'a Shader, size: [u32; 2], groups: Option<[u32; 3]>) -> Result<Self> {
        Self::of(Code::compiled(shader), size, groups)
    }

    /// The same for the fragment or compute stage of a variant, with its specialization values.
    pub fn of_variant(variant: Variant<'a>, size: [u32; 2], groups: Option<[u32; 3]>) -> Result<Self> {
        Self::of(Code::of_variant(variant)?, size, groups)
    }

    fn of(shader: Code<'a>, size: [u32; 2], groups: Option<[u32; 3]>) -> Result<Self> {
        check_size(size)?;
        if shader.compares_with_separate_sampler() {
            return Err(Error::Unsupported("a shadow lookup through a separate texture and sampler".into()));
        }
        let reflection = shader.reflection();
        let (work, invocations) = match (reflection.stage, groups) {
            (Stage::Compute, _) => dispatch(reflection, size, groups)?,
            (Stage::Fragment, None) => (draw(reflection)?, u64::from(size[0] * size[1])),
            (Stage::Fragment, _) => return Err(Error::Setting("only a compute shader has workgroups".into())),
            (other, _) => {
                return Err(Error::Setting(format!(
                    "only fragment and compute shaders run, and this stage is `{other}`"
                )));
            }
        };
        let mut job = Self { shader, size, work, descriptors: Vec::new(), push_constants: None, binds_unused: false };
        for binding in &reflection.bindings {
            job.descriptors.push(Descriptor { binding, contents: job.default_contents(binding, invocations)? });
        }
        if let Some(layout) = &reflection.push_constants {
            job.push_constants.insert(Block::new(&layout.name, layout, 0)?).fill_defaults(reflection, size);
        }
        Ok(job)
    }

    fn default_contents(&self, binding: &'a Binding, invocations: u64) -> Result<Contents<'a>> {
        if binding.used && binding.count.default_value().is_some_and(|count| count > MAX_ELEMENTS) {
            return Err(Error::Unsupported(format!("more than {MAX_ELEMENTS} descriptors in `{}`", binding.name)));
        }
        Ok(match (&binding.block, &binding.image) {
            (Some(layout), _) => {
                let is_per_invocation = is_written(binding) || matches!(self.work, Work::Dispatch(_));
                let mut block = Block::new(&binding.name, layout, if is_per_invocation { invocations } else { 1 })?;
                if binding.descriptor_type == DescriptorType::UniformBuffer {
                    block.fill_defaults(self.shader.reflection(), self.size);
                }
                Contents::Block(block)
            }
            (_, Some(_)) if !binding.used => Contents::Unused,
            (_, Some(image)) => {
                let picture = match binding.descriptor_type {
                    _ if is_written(binding) => Picture::from_fn(self.size, |_| [0; 4]),
                    _ if image.shadow => Picture::from_fn([1; 2], |_| [u8::MAX; 4]),
                    DescriptorType::StorageImage => Picture::test_card().resized(self.size),
                    _ => Picture::test_card(),
                };
                Contents::Texture(Texture::new(binding, image, &picture, self.size)?)
            }
            _ if binding.descriptor_type == DescriptorType::Sampler => Contents::Sampler,
            _ => return Err(Error::Unsupported(format!("a descriptor of the type {}", binding.descriptor_type))),
        })
    }

    /// Sets a part of a uniform, storage or push-constant block, such as `frame.lights[2].color`, to numbers that are
    /// separated by commas. One number fills it all.
    pub fn set_uniform(&mut self, path: &str, values: &str) -> Result<()> {
        uniform::assign(self.shader.reflection(), self.blocks_mut().collect(), path, values)
    }

    pub(crate) fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block<'a>> {
        let blocks = self.descriptors.iter_mut().filter_map(|descriptor| match &mut descriptor.contents {
            Contents::Block(block) => Some(block),
            _ => None,
        });
        blocks.chain(&mut self.push_constants)
    }

    /// Fills the block called `name` with bytes in its own layout. A runtime array is as long as they make it.
    pub fn set_buffer(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut blocks: Vec<_> = self.blocks_mut().collect();
        match blocks.iter().position(|block| block.name == name || block.layout.name == name) {
            Some(position) => blocks[position].replace(bytes),
            None => Err(unknown("buffer", name, blocks.iter().map(|block| block.name))),
        }
    }

    /// Fills the texture or the storage image called `name`.
    pub fn set_texture(&mut self, name: &str, picture: &Picture) -> Result<()> {
        let Some((position, image)) = self.images().find(|(_, _, known)| *known == name).map(|it| (it.0, it.1)) else {
            return Err(unknown("texture", name, self.images().map(|(_, _, name)| name)));
        };
        let Descriptor { binding, contents } = &mut self.descriptors[position];
        if binding.used {
            *contents = Contents::Texture(Texture::new(binding, image, picture, self.size)?);
        }
        Ok(())
    }

    fn images(&self) -> impl Iterator<Item = (usize, &'a seedance::blob::Image, &'a str)> {
        let bindings = self.descriptors.iter().map(|descriptor| descriptor.binding).enumerate();
        bindings.filter_map(|(position, binding)| Some((position, binding.image.as_ref()?, binding.name.as_str())))
    }

    /// Whether the outcome will have a picture.
    pub fn has_picture(&self) -> bool {
        matches!(self.work, Work::Draw(_, 1..)) || self.written_image().is_some()
    }

    /// Each descriptor to bind, as its element of an array. Of buffers that share a binding, the largest comes last.
    pub(crate) fn bound(&self) -> impl Iterator<Item = (&Descriptor<'a>, u32)> {
        let is_bound = |it: &&Descriptor<'_>| it.binding.used || self.binds_unused && it.can_be_bound();
        let mut used: Vec<_> = self.descriptors.iter().filter(is_bound).collect();
        used.sort_by_key(|used| if let Contents::Block(block) = &used.contents { block.bytes.len() } else { 0 });
        used.into_iter().flat_map(|descriptor| {
            (0..descriptor.binding.count.default_value().unwrap_or(1)).map(move |element| (descriptor, element))
        })
    }

    pub(crate) fn sampling(&self, descriptor: &Descriptor<'_>) -> Sampling {
        let is_integer = |it: &Descriptor<'_>| matches!(&it.contents, Contents::Texture(it) if it.format.is_integer());
        let is_separate = |it: &&Descriptor<'_>| it.binding.descriptor_type == DescriptorType::SampledImage;
        // A separate sampler may meet any separate texture, and integers cannot be filtered.
        let is_linear = match descriptor.contents {
            Contents::Sampler => !self.descriptors.iter().filter(is_separate).any(is_integer),
            _ => !is_integer(descriptor),
        };
        Sampling { is_linear, compares: descriptor.binding.image.as_ref().is_some_and(|image| image.shadow) }
    }

    /// The bindings that a run may change.
    pub(crate) fn written(&self) -> impl Iterator<Item = &Descriptor<'a>> {
        self.descriptors.iter().filter(|descriptor| is_written(descriptor.binding))
    }

    pub(crate) fn written_image(&self) -> Option<(&'a Binding, &Texture)> {
        self.descriptors.iter().find_map(|Descriptor { binding, contents }| match contents {
            Contents::Texture(texture) if is_written_image(binding) => Some((*binding, texture)),
            _ => None,
        })
    }
}

fn draw(reflection: &Reflection) -> Result<Work> {
    let components = match reflection.outputs.first().map(|output| (output.location, output.ty.base)) {
        None => 0,
        Some((0, BaseType::Scalar(Scalar::F32))) => 1,
        Some((0, BaseType::Vector(Scalar::F32, components))) => components.into(),
        Some(_) => return Err(Error::Unsupported("outputs but no float or vector of floats at location 0".into())),
    };
    // Several outputs may each hold some components of the location.
    let last = reflection.outputs.iter().filter(|output| output.location == 0).map(|output| output.component).max();
    Ok(Work::Draw(Varyings::new(reflection)?, if last > Some(0) { 4 } else { components }))
}

/// With the number of invocations.
fn dispatch(reflection: &Reflection, [width, height]: [u32; 2], groups: Option<[u32; 3]>) -> Result<(Work, u64)> {
    let local = reflection.workgroup_size.map_or([1; 3], |size| size.map(|side| side.default_value().unwrap_or(1)));
    let groups = groups.unwrap_or_else(|| {
        let covering = [width.div_ceil(local[0]), height.div_ceil(local[1]), 1];
        if reflection.bindings.iter().any(is_written_image) { covering } else { [1; 3] }
    });
    if !groups.iter().all(|count| (1..=MAX_GROUPS).contains(count)) {
        return Err(Error::Setting(format!("a dispatch has 1 to {MAX_GROUPS} workgroups each way")));
    }
    Ok((Work::Dispatch(groups), groups.into_iter().chain(local).map(u64::from).fold(1, u64::saturating_mul)))
}
