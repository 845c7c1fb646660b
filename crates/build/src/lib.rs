//! Compiles a crate's shaders from its `build.rs`, and generates Rust for them: SPIR-V, bindings, locations, variants
//! and a struct for each block. It needs no C or C++ compiler.
//!
//! In `build.rs`:
//!
//! ```no_run
//! seedance_build::compile_dir("shaders");
//! ```
//!
//! In the crate, for `shaders/lit.frag`:
//!
//! ```text
//! mod shaders {
//!     include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
//! }
//!
//! let words: &'static [u32] = shaders::lit_frag::SPIRV;
//! let frame = shaders::lit_frag::Frame { time: 1.5, ..Default::default() };
//! upload(shaders::lit_frag::bindings::FRAME.binding, &frame.to_bytes());
//! ```
//!
//! The generated code has no `unsafe`, and uses no other crate unless a [`Builder`] asks for one.

#![warn(missing_docs)]

mod builder;
mod cargo;
mod error;
mod folder;
mod rust;

use std::path::Path;

/// The compiler, for [`Builder::configure`].
pub use seedance;

pub use crate::builder::Builder;
pub use crate::error::Error;

/// Compiles each shader in `folder` and its subfolders by itself, optimized, and writes `shaders.rs` to `OUT_DIR`.
///
/// A failure is printed, and ends the build script. [`Builder::compile_dir`] returns it instead.
pub fn compile_dir(folder: impl AsRef<Path>) {
    Builder::new().compile_dir(folder).unwrap_or_else(|error| cargo::fail(&error));
}

/// Builds the pipelines of a `Seedance.toml`, and writes `shaders.rs` to `OUT_DIR`.
///
/// A failure is printed, and ends the build script. [`Builder::compile_manifest`] returns it instead.
pub fn compile_manifest(manifest: impl AsRef<Path>) {
    Builder::new().compile_manifest(manifest).unwrap_or_else(|error| cargo::fail(&error));
}
