//! What is compiled.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::{Stage, stage_named};

/// One shader: a file, or text with a name.
///
/// Its stage is the first of: the one given to [`stage`](Self::stage), that of a `#pragma shader_stage`, that of its
/// name (`lit.frag` or `lit.frag.glsl`), and the one given to [`default_stage`](Self::default_stage).
///
/// ```
/// use seedance::{Compiler, Source, Stage};
///
/// let source = Source::text("generated", "#version 450\nvoid main() {}").stage(Stage::Compute);
/// assert_eq!(Compiler::new().compile(&source)?.stage(), Stage::Compute);
/// # Ok::<(), seedance::Error>(())
/// ```
#[derive(Clone)]
pub struct Source {
    path: PathBuf,
    /// Absent for a file.
    text: Option<Vec<u8>>,
    pub(crate) stage: Option<Stage>,
    default_stage: Option<Stage>,
}

impl Source {
    /// The most that a shader may come to with its includes.
    pub const MAX_BYTES: usize = seedance_source::MAX_SOURCE_BYTES;

    /// A file, which is read each time that it is compiled.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), text: None, stage: None, default_stage: None }
    }

    /// Text in memory. It is reported as `name`, and `#include "…"` looks first where a file of that name would be.
    pub fn text(name: impl Into<PathBuf>, text: impl Into<Vec<u8>>) -> Self {
        Self { text: Some(text.into()), ..Self::file(name) }
    }

    /// Sets the stage, whatever the text or the name says.
    #[must_use]
    pub fn stage(self, stage: Stage) -> Self {
        Self { stage: Some(stage), ..self }
    }

    /// Sets the stage for when neither the text nor the name has one.
    #[must_use]
    pub fn default_stage(self, stage: Stage) -> Self {
        Self { default_stage: Some(stage), ..self }
    }

    /// The path of the file, or the name of the text.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What diagnostics call it. Bytes that are not UTF-8 are escaped, so that different paths keep different names.
    pub(crate) fn name(&self) -> String {
        let chunks = self.path.as_os_str().as_encoded_bytes().utf8_chunks();
        chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
    }

    pub(crate) fn is_file(&self) -> bool {
        self.text.is_none()
    }

    pub(crate) fn read(&self) -> io::Result<Cow<'_, [u8]>> {
        self.text.as_deref().map_or_else(|| read_file(&self.path).map(Cow::Owned), |text| Ok(text.into()))
    }

    /// The stage for when neither the caller nor the text insists on one.
    pub(crate) fn implied_stage(&self) -> Option<Stage> {
        let has_suffix = self.path.extension().is_some_and(|extension| extension == "glsl");
        let name = if has_suffix { self.path.file_stem().map(Path::new) } else { Some(self.path()) };
        name.and_then(Path::extension).and_then(OsStr::to_str).and_then(stage_named).or(self.default_stage)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("path", &self.path).field("stage", &self.stage).finish_non_exhaustive()
    }
}

/// Reads a file, or enough of it to show that it is too large: it may be a device that has no end.
fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    // Guessing the size saves asking for it, unless the guess is too small.
    const TYPICAL_BYTES: usize = 16 << 10;
    let (file, mut bytes, most) = (File::open(path)?, Vec::with_capacity(TYPICAL_BYTES), Source::MAX_BYTES as u64 + 1);
    if (&file).take(TYPICAL_BYTES as u64).read_to_end(&mut bytes)? == TYPICAL_BYTES {
        bytes.reserve_exact(file.metadata().map_or(0, |metadata| metadata.len().min(most) as usize));
        file.take(most - TYPICAL_BYTES as u64).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_implies_a_stage() {
        let stage = |name| Source::file(name).implied_stage();
        assert_eq!(stage("a.vert/b.frag"), Some(Stage::Fragment));
        assert_eq!(stage("b.vert.comp.glsl"), Some(Stage::Compute));
        assert_eq!([stage("a.vert/b.glsl"), stage("b.frag.txt"), stage("frag")], [None; 3]);
        assert_eq!(Source::file("a.vert").default_stage(Stage::Compute).implied_stage(), Some(Stage::Vertex));
    }
}
