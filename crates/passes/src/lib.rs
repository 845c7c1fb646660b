//! The passes over the Seedance IR. Each is a file or folder whose module comment states its contract.
//!
//! Internal to Seedance; use the `seedance` crate.

mod dead;
mod pipeline;
mod precise;
mod promote;
mod redundant;
pub mod support;

pub use pipeline::prepare;
