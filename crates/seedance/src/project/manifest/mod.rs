//! Reading `Seedance.toml`.

#![expect(clippy::result_large_err, reason = "a manifest is small, and read once")]

mod document;
mod options;
mod state;
mod tables;
mod variants;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use seedance_source::{Diagnostics, SourceFile, SourceMap, Span};

use self::tables::Defaults;
use super::pipeline::{Pipeline, Variant};
use crate::pipeline::Remarks;
use crate::{Compiler, Diagnostic, Error, Source, codes};

/// A project's pipelines, and the options that they are compiled with.
///
/// ```
/// use seedance::project::Manifest;
///
/// let text = r#"
///     [pipeline.lit]
///     stages = ["lit.vert", "lit.frag"]
///     variants = { defines.SKINNED = [0, 1], set.EMISSION = ["keep", 0] }"#;
/// let manifest = Manifest::parse("game/Seedance.toml", text)?;
/// let lit = &manifest.pipelines()[0];
/// assert_eq!(lit.variants().last().unwrap().to_string(), "SKINNED=1 EMISSION=0");
/// # Ok::<(), seedance::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Manifest {
    path: PathBuf,
    /// Holds the manifest alone.
    sources: SourceMap,
    defaults: Defaults,
    pipelines: Vec<Pipeline>,
}

impl Manifest {
    /// What a manifest is called.
    pub const FILE_NAME: &str = "Seedance.toml";

    /// The manifest in `folder`, or in the nearest folder around it that has one.
    pub fn find(folder: impl AsRef<Path>) -> Option<PathBuf> {
        folder.as_ref().ancestors().map(|folder| folder.join(Self::FILE_NAME)).find(|path| path.is_file())
    }

    /// Reads a manifest. The files that it names are not looked at yet.
    pub fn read(path: impl Into<PathBuf>) -> Result<Self, Error> {
        let source = Source::file(path);
        match source.read() {
            Ok(bytes) => Self::parse(source.path(), bytes),
            Err(error) => Err(unreadable(&source, &error.to_string())),
        }
    }

    /// Reads `text` as if it were the file `path`.
    pub fn parse(path: impl Into<PathBuf>, text: impl AsRef<[u8]>) -> Result<Self, Error> {
        let source = Source::file(path);
        let (mut sources, mut diagnostics) = (SourceMap::default(), Diagnostics::default());
        let file = Arc::new(SourceFile::verbatim(source.name(), text.as_ref()));
        let id = sources.add_file(Arc::clone(&file), Span::NONE).map_err(|_| unreadable(&source, "it is too large"))?;
        let root = document::parse(file.text(), sources.start(id));
        match root.and_then(|root| tables::read(&root, &mut diagnostics)) {
            Ok((defaults, pipelines)) if !diagnostics.has_errors() => {
                Ok(Self { path: source.path().to_owned(), sources, defaults, pipelines })
            }
            outcome => Err(error(&sources, diagnostics.iter().chain(&outcome.err()))),
        }
    }

    /// Changes the options of every pipeline. Paths stay relative to the manifest.
    #[must_use]
    pub fn configure(mut self, change: impl Fn(Compiler) -> Compiler) -> Self {
        let compilers = self.pipelines.iter_mut().map(|pipeline| &mut pipeline.compiler);
        for compiler in compilers.chain([&mut self.defaults.compiler]) {
            *compiler = change(std::mem::take(compiler));
        }
        self
    }

    /// The path that it was read from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The folder that its paths start from.
    pub fn root(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The pipelines, in the order of the text.
    pub fn pipelines(&self) -> &[Pipeline] {
        &self.pipelines
    }

    /// The options and macros of a variant, or with `None` those of `[project]`, for looking at one file by itself as
    /// an editor does. Its include folders start from [`root`](Self::root).
    pub fn compiler(&self, variant: Option<Variant<'_>>) -> Compiler {
        let Defaults { compiler, defines } = &self.defaults;
        let of_project = || super::pipeline::with_defines(compiler, defines.iter().map(|it| (it, &it.positions[0])));
        let mut compiler = variant.map_or_else(of_project, Variant::compiler);
        compiler.search.folders.iter_mut().for_each(|folder| *folder = self.root().join(&folder));
        compiler
    }

    /// Resolves a diagnostic whose spans are in the manifest.
    pub(super) fn report(&self, diagnostic: &seedance_source::Diagnostic) -> Diagnostic {
        Diagnostic(self.sources.report(diagnostic))
    }
}

fn unreadable(source: &Source, reason: &str) -> Error {
    error(
        &SourceMap::default(),
        [&codes::UNREADABLE.at(Span::NONE, format!("cannot read `{}`: {reason}", source.name()))],
    )
}

fn error<'a>(sources: &SourceMap, diagnostics: impl IntoIterator<Item = &'a seedance_source::Diagnostic>) -> Error {
    let diagnostics = diagnostics.into_iter().map(|diagnostic| Diagnostic(sources.report(diagnostic)));
    Error(Remarks { diagnostics: diagnostics.collect(), ..Remarks::default() })
}
