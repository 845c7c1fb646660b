//! A small engine around seedance-relight: a procedural yard, its G-buffer, and a rig that holds every incremental
//! frame against a full redraw. The library's tests run on it too.

mod geometry;
mod meter;
mod rig;
mod world;
mod yard;

#[allow(dead_code, unreachable_pub, reason = "the generated code describes more than is used")]
mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use seedance_relight::vulkan::ash::vk::{Format, ImageUsageFlags};
use seedance_relight::vulkan::blob::Blob;
use seedance_relight::vulkan::{Commands, Device, Error, Group, Pipeline, Shape, Texture};

pub use crate::meter::{Errors, Meter};
pub use crate::rig::{Measurement, Rig};
pub use crate::world::{Form, Prop, World};
pub use crate::yard::{Plan, Yard};

pub type Result<T> = std::result::Result<T, Error>;

/// A compute shader with an invocation for each pixel, in workgroups of 8 x 8.
struct PixelPass {
    pipeline: Pipeline,
    size: [u32; 2],
}

impl PixelPass {
    fn new(device: &Device, blob: &[u8], size: [u32; 2]) -> Result<Self> {
        let blob = Blob::parse(blob).expect("the build script made this blob");
        Ok(Self { pipeline: Pipeline::builder(&blob).build(device)?, size })
    }

    fn record(&self, commands: &mut Commands<'_>, group: &Group) -> Result<()> {
        commands.bind_pipeline(&self.pipeline)?;
        commands.bind_group(group, &[])?;
        commands.dispatch([self.size[0].div_ceil(8), self.size[1].div_ceil(8), 1])
    }
}

fn image(device: &Device, name: &str, format: Format, [width, height]: [u32; 2]) -> Result<Texture> {
    let usage = ImageUsageFlags::STORAGE | ImageUsageFlags::SAMPLED;
    Texture::builder(name, format, Shape::D2 { width, height }, usage).build(device)
}
