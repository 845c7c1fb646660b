//! Runs SPIR-V on a Vulkan device: a compute [`Dispatch`] or an offscreen [`Draw`], with values and pixels read back.
//!
//! Internal to Seedance. It knows SPIR-V words and plain descriptions, and nothing of the compiler.
//!
//! ```text
//! let device = Device::builder().prefer(Preference::Lavapipe).validation(true).open()?;
//! let resources = Resources::new().bind((0, 0), Resource::storage_buffer(&[1.0f32, 2.0]));
//! let output = device.run(&Dispatch::new(Shader::new(&words)), &resources)?;
//! let values: Option<Vec<f32>> = output.read((0, 0));
//! ```
//!
//! # What is trusted
//!
//! Descriptions are checked here: sizes, formats and the device's limits on them. Modules are not read, so only the
//! validation layer can tell that one is invalid or does not fit its resources. Without the layer a driver may do
//! anything with such a module, as it may with any program that it is told to run.

#![allow(unsafe_code, reason = "every Vulkan call is unsafe; they are all under `driver`")]
#![warn(clippy::undocumented_unsafe_blocks)]

mod device;
mod driver;
mod error;
mod job;
mod output;

pub use device::{Device, DeviceBuilder, Preference};
pub use error::Error;
pub use job::{
    Compare, Dispatch, Draw, Filter, Format, Geometry, Image, Instance, Job, Numeric, Resource, Resources, Sampler,
    Shader, Shape, Slot, Topology, VertexBuffer, Wrap,
};
pub use output::{Output, Timing};
