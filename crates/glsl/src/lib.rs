//! Checks GLSL and lowers it to the IR, in one walk over the syntax tree.
//!
//! There is no typed tree in between: checking an expression emits its instructions, and a constant expression is
//! one that the IR builder folded. Every local lives in an `Op::Variable`; the passes build SSA from that, for the
//! functions that the entry point reaches.
//!
//! An error is reported once, where it is found. What depends on it fails in silence, with [`checker::Reported`].
//!
//! Internal to Seedance; use the `seedance` crate.

mod builtins;
mod checker;
pub mod codes;
mod cooperative;
mod decl;
mod expr;
mod features;
mod finish;
mod formats;
mod interface;
mod lighting;
mod non_uniform;
pub mod outline;
mod raw;
mod references;
mod scope;
mod stmt;
#[cfg(test)]
mod support;
mod target;
mod types;

use seedance_grammar::{Dialect, ast};
use seedance_ir::{Module, SpirvVersion, Stage};
use seedance_source::{Diagnostics, Names};

/// What the preprocessor and the caller know about a translation unit.
pub struct Unit {
    pub names: Names,
    pub dialect: Dialect,
    pub stage: Stage,
    /// What the module will be written in.
    pub spirv: SpirvVersion,
    /// `#pragma STDGL invariant(all)`
    pub invariant_all: bool,
    /// What other pragmas ask for.
    pub modes: Vec<seedance_ir::Mode>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// Accept OpenGL-style source in any version.
    pub relaxed: bool,
    pub auto_bind_uniforms: bool,
    pub auto_map_locations: bool,
}

/// The module for `tree`, with every local still in memory, or `None` if `diagnostics` holds an error.
pub fn lower(tree: &ast::Tree, unit: Unit, options: &Options, diagnostics: &mut Diagnostics) -> Option<Module> {
    let mut checker = checker::Checker::new(tree, unit, options, diagnostics);
    for &item in &tree.items {
        if checker.diagnostics.is_full() {
            return None;
        }
        checker.declaration(item);
    }
    checker.finish()
}
