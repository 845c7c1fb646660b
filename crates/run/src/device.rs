//! Runs a job on Vulkan.

use seedance::blob::{Binding, DescriptorType};
use seedance::{Compiler, Source, Validation};
use seedance_vulkan::{
    self as vulkan, Compare, Device, Dispatch, Draw, Filter, Format, Image, Output, Profile, Resource, Resources,
    Sampler, Shader, Wrap,
};

use crate::error::{Error, Result};
use crate::job::{Contents, Descriptor, Work};
use crate::outcome::Results;
use crate::texture::Texture;
use crate::{Job, Outcome, Picture};

impl<'a> Job<'a> {
    pub fn run_on(&self, device: &Device) -> Result<Outcome<'a>> {
        let targets = |draw: Draw| draw.target(Format::Rgba8Unorm);
        let output = self.submit(self.shader.words(), targets, |work, resources| device.run(work, resources))?;
        Ok(Outcome::gather(self, output))
    }

    /// Runs it once to warm up, and then `repeats` times between timestamps.
    pub fn profile_on(&self, device: &Device, repeats: u16) -> Result<Profile> {
        let targets = |draw: Draw| draw.target(Format::Rgba8Unorm);
        self.submit(self.shader.words(), targets, |work, resources| device.profile(work, resources, repeats))
    }

    /// Describes the job with `words` for its module, lets `targets` complete a draw, and hands it to `run`.
    pub(crate) fn submit<T>(
        &self,
        words: &[u32],
        targets: impl FnOnce(Draw) -> Draw,
        run: impl FnOnce(vulkan::Job<'_>, &Resources) -> std::result::Result<T, vulkan::Error>,
    ) -> Result<T> {
        let shader = self.shader.for_device(words);
        let mut resources = Resources::new();
        for (descriptor @ Descriptor { binding, .. }, element) in self.bound() {
            resources = resources.bind((binding.set, binding.binding, element), self.device_resource(descriptor));
        }
        let resources = self.push_constants.iter().fold(resources, |all, block| all.push_constants(&block.bytes));
        Ok(match &self.work {
            Work::Dispatch(groups) => run((&Dispatch::new(shader).groups(*groups)).into(), &resources)?,
            Work::Draw(varyings, _) => {
                let source = Source::text("full-screen.vert", varyings.vertex_shader());
                let vertex = Compiler::new().validation(Validation::Off).compile(&source);
                let vertex = vertex.map_err(|_| Error::Unsupported("inputs that no vertex shader can give".into()))?;
                run((&targets(Draw::new(Shader::new(vertex.words()), shader, self.size))).into(), &resources)?
            }
        })
    }

    fn device_resource(&self, descriptor @ Descriptor { binding, contents }: &Descriptor<'_>) -> Resource {
        let sampling = self.sampling(descriptor);
        let filter = if sampling.is_linear { Filter::Linear } else { Filter::Nearest };
        let sampler = Sampler::default().filter(filter).mip_filter(filter).wrap(Wrap::Repeat);
        let sampler = if sampling.compares { sampler.compare(Compare::LessOrEqual) } else { sampler };
        let (Texture { format, shape, levels, bytes }, kind) = match (contents, binding.descriptor_type) {
            (Contents::Texture(texture), kind) => (texture, kind),
            (Contents::Block(block), DescriptorType::UniformBuffer) => return Resource::uniform_buffer(&block.bytes),
            (Contents::Block(block), _) => return Resource::storage_buffer(&block.bytes),
            (Contents::Sampler | Contents::Unused, _) => return Resource::Sampler(sampler),
        };
        let image = || Image::new(format.vulkan, *shape, bytes).levels(*levels);
        match (kind, binding.input_attachment_index) {
            (_, Some(index)) => Resource::InputAttachment(index, image()),
            (DescriptorType::UniformTexelBuffer, _) => Resource::uniform_texel_buffer(format.vulkan, bytes),
            (DescriptorType::StorageTexelBuffer, _) => Resource::storage_texel_buffer(format.vulkan, bytes),
            (DescriptorType::StorageImage, _) => Resource::StorageImage(image()),
            (DescriptorType::SampledImage, _) => Resource::Texture(image()),
            _ => Resource::SampledTexture(image(), sampler),
        }
    }
}

impl Results for Output {
    fn target(&mut self) -> Vec<[u8; 4]> {
        self.color(0).expect("a draw has a target")
    }

    fn buffer(&mut self, binding: &Binding) -> Vec<u8> {
        self.read((binding.set, binding.binding)).expect("what can be written is read back")
    }

    fn image(&mut self, binding: &Binding, texture: &Texture) -> Picture {
        texture.picture(texture.format.decode(&self.buffer(binding)))
    }
}
