//! The text form of a module, described in `docs/ir.md`.
//!
//! Printing is canonical: it shows only what is part of the shader and numbers values in order. Parsing gives back
//! all that was printed, and leaves the rules of the IR to the verifier.

mod literal;
mod parse;
mod print;
mod spelling;

pub use parse::{ParseError, parse};
pub use print::print;
pub(crate) use print::{describe_place, describe_value};
