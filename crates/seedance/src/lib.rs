//! Compiles GLSL to SPIR-V for Vulkan.
//!
//! Set up a [`Compiler`], give it a [`Source`], and get a [`Shader`] or an [`Error`]:
//!
//! ```
//! use seedance::{Compiler, Optimization, Source, VulkanVersion};
//!
//! let text = "#version 450
//!     layout(location = 0) out vec4 color;
//!     void main() { color = vec4(BRIGHTNESS); }";
//!
//! let compiler = Compiler::new()
//!     .target_env(VulkanVersion::V1_2)
//!     .optimization(Optimization::Speed)
//!     .define("BRIGHTNESS", "0.5");
//! let shader = compiler.compile(&Source::text("grey.frag", text))?;
//!
//! let spirv: &[u32] = shader.words();
//! assert_eq!(spirv[0], 0x0723_0203);
//! assert_eq!(shader.reflection().outputs.len(), 1);
//! # Ok::<(), seedance::Error>(())
//! ```
//!
//! There is no global state and nothing is printed. Every type is `Send` and `Sync`, so one compiler can serve many
//! threads. The same source and options give the same words anywhere.
//!
//! # Features
//!
//! - `assembly`, which is on by default, gives [`Shader::assembly`].
//! - `bundled-validator` builds spirv-val into the crate, which needs a C++ compiler and takes minutes. See
//!   [`Validation`].
//! - `translate` gives `Compiler::translate`, which writes WGSL, MSL and HLSL by way of naga.

#![warn(missing_docs)]

mod codes;
mod compiler;
mod diagnostic;
#[doc(hidden)]
pub mod editor;
mod error;
mod explain;
pub mod graph;
mod include;
mod options;
#[doc(hidden)]
pub mod phases;
mod pipeline;
pub mod project;
mod reflect;
mod shader;
mod source;
mod stage;
pub mod stats;
#[cfg(feature = "translate")]
pub mod translation;

/// Threads with room for the compiler's recursion. Internal to Seedance.
#[doc(hidden)]
pub mod threads {
    pub use crate::pipeline::stack::{both, on_worker, spawn};
}

/// The types that a [`Reflection`] is made of.
pub use seedance_blob as blob;
pub use seedance_blob::{Reflection, Stage, VulkanVersion};

pub use crate::compiler::Compiler;
pub use crate::diagnostic::{Diagnostic, Fix, Label, Location, Severity, Style};
pub use crate::error::Error;
pub use crate::explain::{codes, explain};
pub use crate::include::Include;
pub use crate::options::{GlslVersion, Optimization, ParseVersionError, SpirvVersion, Validation, Warnings};
pub use crate::shader::{Listing, Shader};
pub use crate::source::Source;
pub use crate::stage::stage_named;
