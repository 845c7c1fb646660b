//! The passes over the Seedance IR. Each is a file or folder whose module comment states its contract.
//!
//! Internal to Seedance; use the `seedance` crate.

mod dead;
mod invert_y;
mod nan_clamp;
mod pipeline;
mod precise;
mod promote;
mod redundant;
pub mod support;

pub use invert_y::invert_y;
pub use nan_clamp::nan_clamp;
pub use pipeline::prepare;
