//! What a program needs to use shaders that Seedance compiled, without the compiler.

#![warn(missing_docs)]

mod error;
mod format;
#[cfg(feature = "serde")]
mod json;
mod named;
mod reflection;
mod stage;
mod value;
mod wire;

pub use error::ReadError;
pub use format::Format;
pub use named::UnknownName;
pub use reflection::{
    Access, BaseType, Binding, DescriptorType, Dimension, Image, ImageDimension, InitialValue, Interpolation, Member,
    Reflection, Requirements, Sampling, Size, SpecializationConstant, Struct, Type, Variable, VulkanVersion,
};
pub use stage::{Stage, Stages};
pub use value::{Scalar, Value};
