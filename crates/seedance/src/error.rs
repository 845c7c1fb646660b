//! A compilation that failed.

use std::fmt;
use std::path::PathBuf;

use crate::pipeline::Remarks;
use crate::{Diagnostic, Severity};

/// Why a shader did not compile: at least one error, and any warnings.
///
/// `Display` and `Debug` both show all of them as `seedc` does, so `unwrap`, and `?` in `main`, print something
/// readable.
///
/// ```
/// use seedance::{Compiler, Source};
///
/// let text = "#version 450\nvoid main() { float a = b; }";
/// let error = Compiler::new().compile(&Source::text("bad.frag", text)).unwrap_err();
/// let place = error.errors().next().unwrap().location().unwrap();
/// assert_eq!((place.file(), place.line(), place.column()), ("bad.frag", 2, 25));
/// assert_eq!(&text[place.bytes()], "b");
/// ```
#[derive(Clone)]
pub struct Error(pub(crate) Remarks);

impl Error {
    /// The errors and the warnings, in the order that they were found.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    /// The errors alone.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics().iter().filter(|diagnostic| diagnostic.severity() == Severity::Error)
    }

    /// The files that were read for `#include`. A change to one of them may be what mends the shader.
    pub fn included_files(&self) -> &[PathBuf] {
        &self.0.included_files
    }

    /// The paths at which an included file was looked for in vain. A file that appears at one may mend the shader.
    pub fn missing_files(&self) -> &[PathBuf] {
        &self.0.missing_files
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.diagnostics().iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The snippets line up only if they start a line.
        write!(f, "the shader did not compile\n{self}")
    }
}

impl std::error::Error for Error {}
