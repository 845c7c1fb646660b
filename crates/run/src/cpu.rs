//! Runs a job in the interpreter.

use std::sync::Mutex;
use std::thread;

use seedance::blob::{Binding, DescriptorType};
use seedance_interpret::{Filter, Image, Options, Program, Resource, Resources, Sampler, Slot, Wrap};
use seedance_vulkan::Shape;

use crate::error::Result;
use crate::job::{Contents, Descriptor, Work};
use crate::outcome::Results;
use crate::picture::quantize;
use crate::texture::Texture;
use crate::varying::Varyings;
use crate::{Job, Outcome, Picture};

/// The rows that a thread takes at a time. It is even, so that no quad of pixels is cut.
const BAND: u32 = 8;

struct Finished {
    target: Vec<[u8; 4]>,
    resources: Resources,
}

impl<'a> Job<'a> {
    pub fn run_on_cpu(&self) -> Result<Outcome<'a>> {
        let program = Program::new(self.shader.module()?, &Options::default())?;
        let mut resources = Resources::default();
        for (descriptor @ Descriptor { binding, .. }, element) in self.bound() {
            resources.slots.insert(Slot { element, ..slot(binding) }, self.cpu_resource(descriptor));
        }
        resources.push_constants.extend(self.push_constants.iter().flat_map(|block| &block.bytes));
        let target = match &self.work {
            Work::Dispatch(groups) => program.dispatch(*groups, &mut resources).map(|()| Vec::new())?,
            Work::Draw(varyings, _) => self.draw(&program, varyings, &mut resources)?,
        };
        Ok(Outcome::gather(self, Finished { target, resources }))
    }

    /// Uses every core, unless pixels may affect each other through memory.
    fn draw(&self, program: &Program, varyings: &Varyings, resources: &mut Resources) -> Result<Vec<[u8; 4]>> {
        let [width, height] = self.size;
        let inputs = |location, [x, y]: [f64; 2]| varyings.at(location, [x / f64::from(width), y / f64::from(height)]);
        let mut target = vec![[0; 4]; width as usize * height as usize];
        let bands = Mutex::new(target.chunks_mut((BAND * width) as usize).zip((0..height).step_by(BAND as usize)));
        let next_band = || bands.lock().ok()?.next();
        let work = |resources: &mut Resources| -> Result<()> {
            while let Some((pixels, top)) = next_band() {
                let fragments = program.draw(width, top..height.min(top + BAND), inputs, resources)?;
                for (pixel, fragment) in pixels.iter_mut().zip(fragments) {
                    *pixel = fragment.and_then(|fragment| fragment.output(0)).map_or([0; 4], quantize);
                }
            }
            Ok(())
        };
        let cores = thread::available_parallelism().map_or(1, usize::from).min(height.div_ceil(BAND) as usize);
        let mut copies = vec![resources.clone(); if self.written().next().is_some() { 0 } else { cores - 1 }];
        thread::scope(|scope| {
            let others: Vec<_> = copies.iter_mut().map(|copy| scope.spawn(|| work(copy))).collect();
            let own = work(resources);
            others.into_iter().map(|other| other.join().expect("the interpreter does not panic")).fold(own, Result::and)
        })?;
        Ok(target)
    }

    fn cpu_resource(&self, descriptor: &Descriptor<'_>) -> Resource {
        let sampling = self.sampling(descriptor);
        let filter = if sampling.is_linear { Filter::Linear } else { Filter::Nearest };
        let compare = sampling.compares.then_some(f64::le as fn(&f64, &f64) -> bool);
        let sampler = Sampler { filter, mip_filter: filter, wrap: Wrap::Repeat, compare };
        match (&descriptor.contents, descriptor.binding.descriptor_type) {
            (Contents::Block(block), _) => Resource::Buffer(block.bytes.clone()),
            (Contents::Texture(texture), DescriptorType::CombinedImageSampler) => {
                Resource::SampledImage(image(texture), sampler)
            }
            (Contents::Texture(texture), _) => Resource::Image(image(texture)),
            (Contents::Sampler | Contents::Unused, _) => Resource::Sampler(sampler),
        }
    }
}

fn slot(binding: &Binding) -> Slot {
    Slot::new(binding.set, binding.binding)
}

fn image(texture: &Texture) -> Image {
    let mut texels = texture.format.decode(&texture.bytes);
    let next = |_, _| texels.next().unwrap_or_default();
    match (texture.shape, texture.shape.extent(0)) {
        (Shape::D3 { .. }, size) => Image::volume(size, texture.levels, next),
        (shape, [width, height, _]) => Image::layered([width, height, shape.layers()], texture.levels, next),
    }
}

impl Results for Finished {
    fn target(&mut self) -> Vec<[u8; 4]> {
        std::mem::take(&mut self.target)
    }

    fn buffer(&mut self, binding: &Binding) -> Vec<u8> {
        self.resources.buffer(slot(binding)).expect("the buffer was bound").to_vec()
    }

    fn image(&mut self, binding: &Binding, texture: &Texture) -> Picture {
        texture.picture(self.resources.image(slot(binding)).expect("the image was bound").texels().iter().copied())
    }
}
