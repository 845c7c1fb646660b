//! The passes over the Seedance IR. Each is a file or folder whose module comment states its contract.
//!
//! Internal to Seedance; use the `seedance` crate.

mod arms;
mod constants;
mod context;
mod cost;
mod dead;
mod flatten;
mod globals;
mod inline;
mod interface;
mod invert_y;
pub mod lighting;
mod markers;
mod memory;
mod nan_clamp;
mod pipeline;
mod precise;
mod promote;
mod redundant;
mod shared_order;
mod signatures;
mod simplify;
mod split;
pub mod support;
mod tables;
mod unroll;

pub use interface::UnusedBindings;
pub use invert_y::invert_y;
pub use nan_clamp::nan_clamp;
pub use pipeline::{Goal, Pass, optimize, prepare, prepare_for_stepping, prune, run_only};
