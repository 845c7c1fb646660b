//! Why no code was generated.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use seedance::Diagnostic;

/// Why no code was generated. `Display` and `Debug` both show the source that is at fault, so `unwrap`, and `?` in
/// `main`, print something readable.
#[non_exhaustive]
pub enum Error {
    /// The shaders or the manifest have errors. Their warnings are among these too.
    Compile(Vec<Diagnostic>),
    /// This file or folder could not be read or written.
    Io(PathBuf, io::Error),
    /// This is not a build script, and [`Builder::out_dir`](crate::Builder::out_dir) was not called.
    NoOutDir,
}

impl Error {
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |error| Self::Io(path.to_owned(), error)
    }
}

impl From<seedance::Error> for Error {
    fn from(error: seedance::Error) -> Self {
        Self::Compile(error.diagnostics().to_vec())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Compile(all) => f.write_str(&Vec::from_iter(all.iter().map(Diagnostic::to_string)).join("\n\n")),
            Self::Io(path, error) => write!(f, "error: cannot use `{}`: {error}", path.display()),
            Self::NoOutDir => f.write_str("error: OUT_DIR is not set; outside a build script, call `Builder::out_dir`"),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The snippets line up only if they start a line.
        write!(f, "the shaders were not built\n{self}")
    }
}

impl std::error::Error for Error {}
