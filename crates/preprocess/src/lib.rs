//! The GLSL preprocessor: from the bytes of a shader to the tokens that are parsed.
//!
//! Internal to Seedance; use the `seedance` crate.

pub mod codes;
mod conditional;
mod directives;
mod expand;
mod expression;
mod forecast;
mod include;
mod macros;
mod output;
mod preprocessor;
#[cfg(test)]
mod tests;
mod version;

use seedance_grammar::ast::Ident;
use seedance_grammar::{Dialect, Token};
use seedance_source::{Diagnostics, Names, SourceMap, Span};

pub use include::{IncludeKind, IncludeRequest, IncludedFile, Includer, MAX_INCLUDE_DEPTH};
pub use version::parse_std;

/// The limit on the tokens of a shader after macro expansion.
pub const MAX_TOKENS: usize = 32_000_000;

/// `-DNAME=VALUE`, or without a value `-UNAME`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Define {
    /// May have parameters: `SQUARE(x)`.
    pub name: String,
    pub value: Option<String>,
}

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Applied in order; a later one replaces an earlier one of the same name.
    pub defines: &'a [Define],
    /// Used whatever `#version` says.
    pub forced_dialect: Option<Dialect>,
    /// The stage as `#pragma shader_stage` spells it, for macros such as `GL_FRAGMENT_SHADER`. A pragma overrides it.
    pub stage: Option<&'a str>,
    /// Without one, `#include` is an error.
    pub includer: Option<&'a dyn Includer>,
    /// Fills in the [`Trace`], and keeps the tokens of a shader that is not complete.
    pub for_editor: bool,
}

/// What the directives did.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// The name and the body of each macro that was defined.
    pub macros: Vec<(Span, Span)>,
    /// The name in each `#include`, and that of the file which it found.
    pub includes: Vec<(Span, String)>,
    /// The groups that conditionals left out.
    pub skipped: Vec<Span>,
}

/// The pragmas that mean something to the compiler.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pragmas {
    /// The word in `#pragma shader_stage(…)`, which may name no stage.
    pub shader_stage: Option<Ident>,
    /// `#pragma STDGL invariant(all)`
    pub invariant_all: Option<Span>,
    /// `#pragma use_vulkan_memory_model`
    pub vulkan_memory_model: bool,
    /// `#pragma use_storage_buffer`
    pub storage_buffer: bool,
}

#[derive(Debug)]
pub struct Preprocessed {
    pub tokens: Vec<Token>,
    pub dialect: Dialect,
    pub names: Names,
    pub sources: SourceMap,
    pub pragmas: Pragmas,
    /// The names of the included files, each once, in order.
    pub included: Vec<String>,
    /// False if an error ended preprocessing early or left the shader's meaning unknown, as a missing include or an
    /// unsupported extension does. There are no tokens then, and later stages have nothing true to add.
    pub is_complete: bool,
    pub trace: Trace,
    /// The directives that [`text`](Self::text) repeats, each with the number of tokens before it.
    kept_directives: Vec<(usize, Span)>,
}

/// Preprocesses the shader `source`, which diagnostics and `#include` will know as `name`.
pub fn preprocess(name: &str, source: Vec<u8>, options: &Options<'_>, diagnostics: &mut Diagnostics) -> Preprocessed {
    preprocessor::Preprocessor::new(source.len(), *options, diagnostics).run(name, source)
}
