//! What a program needs to use shaders that Seedance compiled, without the compiler.
//!
//! A [`Blob`] holds the variants of one pipeline: their SPIR-V, the [`Reflection`] of each stage, one
//! [`PipelineLayout`] that suits them all, and the fixed-function [`State`]. Enums that Vulkan has too give its numbers
//! through `to_vulkan`, so any binding of it can be used.
//!
//! ```no_run
//! use seedance_blob::{Blob, DeviceFingerprint};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let device = DeviceFingerprint::default();
//! let bytes = std::fs::read("lit.seedblob")?;
//! let blob = Blob::parse(&bytes)?;
//! let variant = blob.find(&[("SKINNED", "1")])?;
//! for shader in variant.shaders() {
//!     println!("{}: {} words", shader.stage(), shader.spirv().len());
//! }
//! println!("cached as {}", device.cache_key(&variant.content_key()));
//! # Ok(())
//! # }
//! ```
//!
//! [`BlobBuilder`] writes blobs, [`merge`] joins the shards of one, and [`diff`] and [`patch`] update one by what
//! changed. Damaged input is an error, never a panic.
//!
//! The `serde` feature adds `Serialize` to reflection, layouts, state and keys.

#![warn(missing_docs)]

mod blob;
mod delta;
mod error;
mod format;
#[cfg(feature = "serde")]
mod json;
mod key;
mod layout;
mod named;
mod reflection;
mod spirv;
mod stage;
mod state;
mod value;
mod wire;

pub use blob::{
    Axis, Blob, BlobBuilder, BuildError, FORMAT_VERSION, LookupError, MAX_VARIANTS, MergeError, Shader, Specialization,
    StageId, Variant, merge,
};
pub use delta::{diff, patch};
pub use error::ReadError;
pub use format::Format;
pub use key::{CacheKey, ContentKey, DeviceFingerprint};
pub use layout::{
    Conflict, ConflictKind, Declaration, DescriptorSet, LayoutBinding, LayoutBuilder, LayoutError, PipelineLayout,
    PushConstantRange, RaisedLimit, VertexInput,
};
pub use named::UnknownName;
pub use reflection::{
    Access, BaseType, Binding, DescriptorType, Dimension, Image, ImageDimension, InitialValue, Interpolation, Member,
    Reflection, Requirements, Sampling, Size, SpecializationConstant, Struct, Type, Variable, VulkanVersion,
};
pub use stage::{Stage, Stages};
pub use state::{Blend, BlendEquation, ColorTarget, Compare, Cull, FrontFace, PolygonMode, Samples, State, Topology};
pub use value::{Scalar, Value};
