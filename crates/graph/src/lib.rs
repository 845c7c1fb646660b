//! The lighting semantic graph, and what acts on it: `--set`, linking and pruning.
//!
//! Internal to Seedance; use the `seedance` crate.

pub mod codes;
mod describe;
mod link;
pub mod set;

pub use link::{Finding, Link, Place, link};
