//! Finding included files.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seedance_preprocess::{IncludeKind, IncludeRequest, IncludedFile, Includer};
use seedance_source::closest;

use crate::Source;
use crate::editor::Buffers;
use crate::project::Snapshot;

/// An `#include`, as the callback of [`Compiler::include_with`](crate::Compiler::include_with) sees it.
#[derive(Clone, Copy, Debug)]
pub struct Include<'a> {
    name: &'a str,
    kind: IncludeKind,
    includer: &'a Path,
}

impl<'a> Include<'a> {
    /// What stands between the quotes or the angle brackets, with `/` for each `\`.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// Whether it is written `"name"` and not `<name>`.
    pub fn is_quoted(&self) -> bool {
        self.kind == IncludeKind::Quoted
    }

    /// The [`Source::path`] of the file or text that holds the directive.
    pub fn includer(&self) -> &'a Path {
        self.includer
    }
}

type CallbackFn = dyn Fn(&Include<'_>) -> io::Result<Option<Source>> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Callback(pub(crate) Arc<CallbackFn>);

impl fmt::Debug for Callback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Callback")
    }
}

/// The places that included files come from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Search {
    pub(crate) callback: Option<Callback>,
    pub(crate) folders: Vec<PathBuf>,
    /// In a build, all files are read through this.
    pub(crate) snapshot: Option<Arc<Snapshot>>,
    /// In an editor, these come before the files.
    pub(crate) buffers: Option<Buffers>,
}

struct Found {
    source: Source,
    contents: Vec<u8>,
}

impl Search {
    pub(crate) fn read<'a>(&self, source: &'a Source) -> io::Result<Cow<'a, [u8]>> {
        if let Some(text) =
            self.buffers.as_ref().filter(|_| source.is_file()).and_then(|buffers| buffers.get(source.path()))
        {
            return Ok(Cow::Owned(text.as_bytes().to_vec()));
        }
        match &self.snapshot {
            Some(snapshot) if source.is_file() => snapshot.read(source.path()).map(Cow::Owned),
            _ => source.read(),
        }
    }

    fn canonicalize(&self, path: &Path) -> Option<PathBuf> {
        let on_disk =
            self.snapshot.as_ref().map_or_else(|| path.canonicalize().ok(), |snapshot| snapshot.canonicalize(path));
        on_disk.or_else(|| self.buffers.as_ref().map(|_| crate::editor::normalize(path)))
    }

    /// Asks each provider of files in turn, and notes the paths that could not be read.
    fn find(&self, include: &Include<'_>, missing: &mut BTreeSet<PathBuf>) -> io::Result<Found> {
        let mut read = |source: Source| match self.read(&source) {
            Ok(contents) => Ok(Found { contents: contents.into_owned(), source }),
            Err(error) => {
                missing.insert(source.path().to_owned());
                Err(io::Error::new(error.kind(), format!("cannot read `{}`: {error}", source.name())))
            }
        };
        if let Some(Callback(callback)) = &self.callback
            && let Some(source) = callback(include)?
        {
            return read(source);
        }
        let mut tried = Vec::new();
        for path in self.paths(include) {
            match read(Source::file(&path)) {
                Err(error) if is_absence(&error) => tried.push(path),
                found => return found,
            }
        }
        // The standard library comes last, so that a project can pin or patch a copy of it.
        match seedance_std::file(include.name) {
            Some(file) => read(Source::text(format!("<{}>", file.name), file.text)),
            None => Err(io::Error::other(why_not_found(include.name, &tried))),
        }
    }

    fn paths<'a>(&'a self, include: &Include<'a>) -> impl Iterator<Item = PathBuf> {
        let needs_no_folder = include.is_quoted() || Path::new(include.name).is_absolute();
        let beside = needs_no_folder.then(|| include.includer.parent().unwrap_or(include.includer));
        let folders = beside.into_iter().chain(self.folders.iter().map(PathBuf::as_path));
        folders.map(|folder| folder.join(include.name))
    }
}

fn why_not_found(name: &str, tried: &[PathBuf]) -> String {
    if name.starts_with(seedance_std::FOLDER) {
        let names = seedance_std::FILES.iter().map(|file| file.name);
        return match closest(name, names.clone()) {
            Some(near) => format!("the standard library has no such file; did you mean `<{near}>`?"),
            None => format!("the standard library has only {}", names.collect::<Vec<_>>().join(", ")),
        };
    }
    if tried.is_empty() {
        return "`<…>` is looked for only in include folders, and none was given with `-I`".to_owned();
    }
    let tried: Vec<_> = tried.iter().map(|path| format!("`{}`", path.display())).collect();
    format!("there is no file {}", tried.join(" or "))
}

pub(crate) fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory)
}

/// Serves the `#include`s of one shader, and remembers which files it read.
pub(crate) struct Resolver<'a> {
    search: &'a Search,
    shader: &'a Source,
    /// The preprocessor knows files by name, and a name cannot spell every path.
    paths: RefCell<FxHashMap<String, PathBuf>>,
    files: RefCell<Vec<PathBuf>>,
    missing: RefCell<BTreeSet<PathBuf>>,
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(search: &'a Search, shader: &'a Source) -> Self {
        Self { search, shader, paths: RefCell::default(), files: RefCell::default(), missing: RefCell::default() }
    }

    /// Those that were read, and those that were looked for in vain.
    pub(crate) fn into_files(self) -> (Vec<PathBuf>, Vec<PathBuf>) {
        (self.files.into_inner(), Vec::from_iter(self.missing.into_inner()))
    }

    /// What all the paths to a file have in common, for `#pragma once`. The shader itself goes by its name.
    fn identity(&self, source: &Source) -> Option<String> {
        let canonical = |source: &Source| source.is_file().then(|| self.search.canonicalize(source.path())).flatten();
        let path = canonical(source)?;
        let is_shader = source.path().file_name() == self.shader.path().file_name()
            && canonical(self.shader).is_some_and(|shader| shader == path);
        Some(if is_shader { self.shader.name() } else { Source::file(path).name() })
    }
}

impl Includer for Resolver<'_> {
    fn include(&self, request: &IncludeRequest<'_>) -> Result<IncludedFile, String> {
        let mut paths = self.paths.borrow_mut();
        let includer = paths.get(request.requester).map_or(self.shader.path(), PathBuf::as_path);
        let name = request.name.replace('\\', "/");
        let include = Include { name: &name, kind: request.kind, includer };
        let Found { source, contents } =
            self.search.find(&include, &mut self.missing.borrow_mut()).map_err(|error| error.to_string())?;
        let name = source.name();
        if paths.insert(name.clone(), source.path().to_owned()).is_none() && source.is_file() {
            self.files.borrow_mut().push(source.path().to_owned());
        }
        Ok(IncludedFile { name, identity: self.identity(&source), contents: contents.into() })
    }
}

#[cfg(test)]
mod tests {
    use crate::{Compiler, Source};

    fn including(name: &str) -> Source {
        Source::text("a.glsl", format!("#include <{name}>\n#include <{name}>\n"))
    }

    #[test]
    fn the_standard_library_needs_no_folder_and_is_no_dependency() {
        let listing = Compiler::new().preprocess(&including("seedance/light.glsl")).unwrap();
        assert_eq!(listing.text().matches("const float SD_PI").count(), 1);
        assert!(listing.included_files().is_empty());
    }

    #[test]
    fn a_folder_comes_before_the_standard_library() {
        let compiler = Compiler::new().include_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../std"));
        let listing = compiler.preprocess(&including("seedance/brdf.glsl")).unwrap();
        assert_eq!(listing.included_files().len(), 2);
    }

    #[test]
    fn a_misspelt_library_file_gets_a_suggestion() {
        let error = Compiler::new().preprocess(&including("seedance/bdrf.glsl")).unwrap_err();
        assert!(error.to_string().contains("did you mean `<seedance/brdf.glsl>`?"), "{error}");
    }
}
