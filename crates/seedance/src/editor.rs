//! What the language server needs beyond the public API. Internal to Seedance: it may change in any release.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seedance_glsl::outline::Outline;
use seedance_preprocess::Trace;
use seedance_source::SourceMap;

use crate::pipeline::Session;
use crate::project::Variant;
use crate::{Compiler, Source};

/// The texts that an editor holds, which stand in for the files.
#[derive(Clone, Debug, Default)]
pub struct Buffers(Arc<FxHashMap<PathBuf, Arc<str>>>);

impl Buffers {
    pub fn get(&self, path: &Path) -> Option<&Arc<str>> {
        self.0.get(&normalize(path))
    }
}

impl FromIterator<(PathBuf, Arc<str>)> for Buffers {
    fn from_iter<I: IntoIterator<Item = (PathBuf, Arc<str>)>>(buffers: I) -> Self {
        Self(Arc::new(buffers.into_iter().map(|(path, text)| (normalize(&path), text)).collect()))
    }
}

/// `path` without `.` and `..`. The file system is not asked, since the file may never have been saved.
pub fn normalize(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut so_far, part| {
        match part {
            Component::CurDir => {}
            Component::ParentDir if so_far.file_name().is_some() => _ = so_far.pop(),
            part => so_far.push(part),
        }
        so_far
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    Directives,
    Declarations,
}

/// What could be made of a shader, which may be half typed.
#[derive(Default)]
pub struct Survey {
    pub sources: Arc<SourceMap>,
    pub trace: Trace,
    pub outline: Outline,
}

pub fn survey(compiler: &Compiler, source: &Source, depth: Depth) -> Survey {
    Session::new(compiler, source).survey(depth)
}

pub fn with_buffers(mut compiler: Compiler, buffers: Buffers) -> Compiler {
    compiler.search.buffers = Some(buffers);
    compiler
}

/// `compiler` with what `variant` sets, if it sets anything.
pub fn with_settings(compiler: &Compiler, variant: Variant<'_>) -> Option<Compiler> {
    let mut settings = variant.settings().peekable();
    settings.peek()?;
    Some(settings.fold(compiler.clone(), |compiler, (name, value)| compiler.set(name, value)))
}

pub fn include_folders(compiler: &Compiler) -> &[PathBuf] {
    &compiler.search.folders
}

/// Whether the name of `path` says that it is a whole shader.
pub fn names_a_stage(path: &Path) -> bool {
    Source::file(path).implied_stage().is_some()
}

/// `source` at another path, with the same stage.
pub fn moved(source: &Source, path: PathBuf) -> Source {
    source.stage.map_or_else(|| Source::file(&path), |stage| Source::file(&path).stage(stage))
}

/// Two variants with the same macros have the same tokens.
pub fn macros_of(variant: Variant<'_>) -> Vec<(String, Option<String>)> {
    variant.compiler().defines.into_iter().map(|define| (define.name, define.value)).collect()
}
