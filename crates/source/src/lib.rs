//! Files, spans, names and diagnostics: what every stage of the compiler shares.
//!
//! Internal to Seedance; use the `seedance` crate.

mod arena;
mod diagnostic;
mod file;
mod look_alike;
mod map;
mod names;
mod render;
mod report;
mod span;
mod stored;
mod suggest;

pub use arena::{Arena, Handle, List, Pool, SideTable};
pub use diagnostic::{Code, Diagnostic, Diagnostics, Fix, Label, MAX_ERRORS, Severity};
pub use file::{SUBSTITUTE, SourceFile};
pub use look_alike::LookAlike;
pub use map::{FileId, Line, LineDirective, Location, MAX_SOURCE_BYTES, SourceMap, SourceTooLarge};
pub use names::{Name, Names, mix};
pub use render::Style;
pub use report::{Report, ReportFix, ReportLabel};
pub use span::{Pos, Span};
pub use stored::StoredReport;
pub use suggest::closest;
