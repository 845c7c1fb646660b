//! The lighting semantic graph, and what acts on it.
//!
//! [`set`] makes values constant and [`link`] joins the stages of a pipeline. `dependence` builds the graph and works
//! out what is constant and what is needed. [`prune`] removes the rest, [`lint`] and [`stats`] report on it, and
//! [`view`] shows it.
//!
//! Internal to Seedance; use the `seedance` crate.

mod calls;
pub mod codes;
mod dependence;
mod describe;
mod influence;
mod link;
mod lints;
mod place;
mod prune;
pub mod set;
pub mod stats;
pub mod view;

pub use influence::can_affect;
pub use link::{Finding, Link, link};
pub use lints::lint;
pub use place::Place;
pub use prune::{connected, prune, specialize_calls};
