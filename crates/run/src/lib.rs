//! Runs one fragment or compute shader, on a Vulkan device or in the interpreter. This is `seedc run`.
//!
//! A [`Job`] makes up every resource that the shader's reflection asks for, and the caller replaces those it cares
//! about. Both ways to run it start from the same bytes and give the same kind of [`Outcome`].
//!
//! To compare builds of one shader, [`Job::fill`] seeds the resources and [`Job::readings`] runs any module on them.
//!
//! Internal to Seedance.

mod block;
mod code;
mod cpu;
mod device;
mod error;
mod format;
mod job;
mod outcome;
mod picture;
mod reading;
mod seeded;
mod texture;
mod uniform;
mod varying;

pub use error::Error;
pub use job::Job;
pub use outcome::Outcome;
pub use picture::Picture;
pub use reading::{Number, Reading};
