//! Runs the IR on the CPU: compute dispatches, fragments, and single functions.
//!
//! [`Program::new`] flattens a module into steps over one array of lanes. There is no recursion, so every value and
//! variable has a fixed place in it, and an invocation can be set aside at a barrier or a derivative. Arithmetic is
//! that of [`seedance_ir::eval`].
//!
//! Where a device may do as it likes, this is fixed: memory starts as zero, a read out of range gives zero and a write
//! is dropped, invocations run one at a time in order, a subgroup is one invocation, and a pixel has one sample.
//!
//! Internal to Seedance; use the `seedance` crate.

mod compile;
mod compute;
mod error;
mod fragment;
mod image;
mod invocation;
mod memory;
mod program;
mod resources;
mod step;

pub use error::Error;
pub use fragment::Fragment;
pub use image::{Filter, Image, Sampler, Texel, Wrap};
pub use program::{Options, Program};
pub use resources::{Resource, Resources, Slot};
pub use seedance_ir::eval::Precision;
