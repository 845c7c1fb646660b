//! Makes Vulkan pipelines from Seedance's blobs and records checked draws and dispatches with them, on a headless
//! [`Device`] or on [the application's own](Device::adopt). It needs Vulkan 1.3, and nothing of the compiler.
//!
//! ```no_run
//! use seedance_vulkan::ash::vk::BufferUsageFlags;
//! use seedance_vulkan::blob::Blob;
//! use seedance_vulkan::{Buffer, Commands, Device, Pipeline, PipelineCache, Placement};
//!
//! let device = Device::builder().open()?;
//! let cache = PipelineCache::open(&device, "pipelines.cache");
//! let bytes = std::fs::read("double.seedblob")?;
//! let pipeline = Pipeline::builder(&Blob::parse(&bytes)?).cache(&cache).build(&device)?;
//! cache.save()?;
//!
//! let numbers = Buffer::with(&device, "numbers", &[1f32; 64], BufferUsageFlags::STORAGE_BUFFER, Placement::Device)?;
//! let mut commands = Commands::new(&device)?;
//! commands.bind_pipeline(&pipeline)?;
//! commands.bind_group(&pipeline.group(0).bind("numbers", &numbers).build()?, &[])?;
//! commands.dispatch([1, 1, 1])?;
//! commands.submit()?;
//! let doubled: Vec<f32> = numbers.read()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # What is trusted
//!
//! Descriptions and commands are checked against reflection and the device's limits. Modules are not read, nor is
//! anything that only the device sees, such as the values of indices and indirect arguments. A driver may do anything
//! with an invalid module or an access out of bounds, as it may with any program that it is told to run.

#![allow(unsafe_code, reason = "every Vulkan call is unsafe; they are under `driver`")]
#![warn(clippy::undocumented_unsafe_blocks)]

mod device;
mod driver;
mod error;
mod job;
mod output;

pub use device::{Device, DeviceBuilder, Preference};
pub use driver::runtime::{
    Attachment, Bindable, Buffer, CacheStatistics, Commands, DynamicArray, Framebuffer, Group, GroupBuilder, InFlight,
    Page, PagePool, Pipeline, PipelineBuilder, PipelineCache, Placement, Region, Rejection, RenderPass,
    RenderPassBuilder, SparseTexture, Stopwatch, Texture, TextureBuilder, VertexLayout,
};
pub use error::Error;
pub use job::{Compare, Filter, Sampler, Shape, Wrap};
// One-shot jobs on bare SPIR-V, for Seedance's own tests and tools. They may change in any release.
#[doc(hidden)]
pub use job::{
    Dispatch, Draw, Format, Geometry, Image, Instance, Job, Numeric, Resource, Resources, Shader, Slot, Topology,
    VertexBuffer,
};
#[doc(hidden)]
pub use output::{Executable, Output, Profile, Timing};
pub use {ash, seedance_blob as blob};
