//! Checks GLSL and lowers it to the IR, in one walk over the syntax tree.
//!
//! Internal to Seedance; use the `seedance` crate.

pub mod codes;

use seedance_grammar::{Dialect, ast};
use seedance_ir::{Module, Stage};
use seedance_source::{Diagnostics, Names};

/// What the preprocessor and the caller know about a translation unit.
pub struct Unit {
    pub names: Names,
    pub dialect: Dialect,
    pub stage: Stage,
    /// `#pragma STDGL invariant(all)`
    pub invariant_all: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// Accept OpenGL-style source in any version.
    pub relaxed: bool,
    pub auto_bind_uniforms: bool,
    pub auto_map_locations: bool,
}

/// The module for `tree`, with every local still in memory, or `None` if `diagnostics` holds an error.
pub fn lower(_tree: &ast::Tree, _unit: Unit, _options: &Options, diagnostics: &mut Diagnostics) -> Option<Module> {
    diagnostics.report(codes::UNAVAILABLE.at(seedance_source::Span::NONE, "checking is not available yet"));
    None
}
