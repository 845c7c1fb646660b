//! GLSL's tokens, grammar and syntax tree.
//!
//! Internal to Seedance; use the `seedance` crate.

pub mod ast;
mod dialect;
mod extension;

pub use dialect::{Dialect, Profile, Since};
pub use extension::{Extension, Extensions};
