//! Files, spans, names and diagnostics: what every stage of the compiler shares.
//!
//! Internal to Seedance; use the `seedance` crate.

mod arena;
mod diagnostic;
mod names;
mod span;
mod suggest;

pub use arena::{Arena, Handle, List, Pool, SideTable};
pub use diagnostic::{Code, Diagnostic, Diagnostics, Fix, Label, MAX_ERRORS, Severity};
pub use names::{Name, Names};
pub use span::{Pos, Span};
pub use suggest::closest;
