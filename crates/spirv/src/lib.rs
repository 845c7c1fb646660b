//! The back end: [`emit`] writes the IR as SPIR-V for Vulkan, [`validate`] holds the result against spirv-val and
//! [`disassemble`] prints it.
//!
//! Internal to Seedance; use the `seedance` crate.

pub mod codes;
#[cfg(feature = "disassembler")]
mod disassemble;
mod emit;
mod options;
mod recent;
mod target;
mod validate;

#[cfg(feature = "disassembler")]
pub use disassemble::{MalformedModule, disassemble};
pub use emit::emit;
pub use options::{DebugInfo, EmitOptions, Language, SourceFile, SourceLine, Sources};
pub use target::{SpirvVersion, Target, VulkanVersion};
pub use validate::{BlockLayout, Validation, validate};
