//! What the caller chooses about a module.

use seedance_source::Span;

use crate::Target;

#[derive(Clone, Copy, Default)]
pub struct EmitOptions<'a> {
    pub target: Target,
    pub debug: DebugInfo<'a>,
    /// Recorded with the debug information.
    pub language: Language,
}

#[derive(Clone, Copy, Default)]
pub enum DebugInfo<'a> {
    None,
    /// The language, and the names that reflection tools read.
    #[default]
    Names,
    /// Those, with the text of the source and the line of each instruction.
    Full(&'a dyn Sources),
    /// Those, with the functions, scopes and variables that a debugger steps through.
    Stepping(&'a dyn Sources),
}

/// What `#version` said.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Language {
    pub version: u32,
    pub es: bool,
}

impl Default for Language {
    fn default() -> Self {
        Self { version: 450, es: false }
    }
}

/// The source of a module, for [`DebugInfo::Full`].
pub trait Sources {
    /// The main file, then the included ones.
    fn files(&self) -> Vec<SourceFile<'_>>;

    /// Where `span` starts, which is never [`Span::NONE`].
    fn locate(&self, span: Span) -> Option<SourceLine>;
}

#[derive(Clone, Copy, Debug)]
pub struct SourceFile<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceLine {
    /// An index into [`Sources::files`].
    pub file: usize,
    /// From 1.
    pub line: u32,
    /// In bytes from the start of the file.
    pub offset: usize,
}
