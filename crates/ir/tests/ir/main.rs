//! Tests of the IR through its text form.

mod folding;
mod text;
mod verifier;

use seedance_ir::Module;

/// Every operation, type and attribute, as it is printed.
const EVERYTHING: &str = include_str!("everything.ir");

fn parse(text: &str) -> Module {
    seedance_ir::text::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}
