//! The open documents, and the files around them.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use seedance::editor::{self, Buffers};
use tempfile::TempDir;

use crate::features::Fix;
use crate::index::Index;
use crate::protocol::Choice;
use crate::text::{Encoding, Text};
use crate::uri;

/// Bounds the search for shaders in a folder that has no manifest.
const MAX_SEARCHED_ENTRIES: usize = 20_000;

pub(crate) struct Document {
    /// As the client spells it.
    pub(crate) uri: String,
    pub(crate) version: Option<i64>,
    pub(crate) text: Text,
    pub(crate) needs_checking: bool,
    /// For a header, the shader that it was last checked in.
    pub(crate) includer: Option<PathBuf>,
    /// The files that its last check read or looked for.
    pub(crate) dependencies: FxHashSet<PathBuf>,
    pub(crate) fixes: Vec<Fix>,
    pub(crate) index: OnceCell<Index>,
}

#[derive(Default)]
pub(crate) struct Workspace {
    pub(crate) documents: BTreeMap<PathBuf, Document>,
    pub(crate) folders: Vec<PathBuf>,
    pub(crate) encoding: Encoding,
    pub(crate) choice: Choice,
    /// A copy of the standard library, made when the user first goes there.
    library: OnceCell<Option<TempDir>>,
}

impl Workspace {
    pub(crate) fn open(&mut self, uri: String, version: Option<i64>, text: &str) {
        let (path, text) = (uri::to_path(&uri), Text::new(text.into(), self.encoding));
        let (includer, dependencies, fixes, index) = Default::default();
        self.documents.insert(
            path.clone(),
            Document { uri, version, text, needs_checking: true, includer, dependencies, fixes, index },
        );
        // It may be what includes a header that is open.
        self.invalidate(|other, document| {
            document.dependencies.contains(&path) || (document.includer.is_none() && !editor::names_a_stage(other))
        });
    }

    pub(crate) fn changed(&mut self, path: &Path) {
        self.invalidate(|other, document| other == path || document.dependencies.contains(path));
    }

    pub(crate) fn invalidate(&mut self, is_affected: impl Fn(&Path, &Document) -> bool) {
        for (path, document) in &mut self.documents {
            // What an unchecked document depends on is not known.
            if document.needs_checking || is_affected(path, document) {
                (document.needs_checking, document.index) = (true, OnceCell::new());
            }
        }
    }

    pub(crate) fn buffers(&self) -> Buffers {
        self.documents.iter().map(|(path, document)| (path.clone(), document.text.string.clone())).collect()
    }

    /// Has `look` see the text of a file that the compiler knows as `name`.
    pub(crate) fn with_text<T>(&self, name: &Path, look: impl FnOnce(&Text) -> T) -> T {
        if let Some(document) = self.documents.get(name) {
            return look(&document.text);
        }
        let on_disk = || seedance_source::SourceFile::new("", fs::read(name).unwrap_or_default()).text().to_owned();
        look(&Text::of_file(&library_file(name).map_or_else(on_disk, |file| file.text.to_owned()), self.encoding))
    }

    /// A macro from the manifest is in no file.
    pub(crate) fn uri_of(&self, name: &Path) -> Option<String> {
        if let Some(document) = self.documents.get(name) {
            return Some(document.uri.clone());
        }
        match library_file(name) {
            Some(file) => {
                self.library.get_or_init(copy_library).as_ref().map(|copy| uri::from_path(&copy.path().join(file.name)))
            }
            None => name.has_root().then(|| uri::from_path(name)),
        }
    }

    /// The shaders in the client's folders, or if it gave none, beside `near`.
    pub(crate) fn shaders_on_disk(&self, near: &Path) -> Vec<PathBuf> {
        let mut pending: Vec<_> = self.folders.iter().filter(|folder| near.starts_with(folder)).cloned().collect();
        if pending.is_empty() {
            pending.extend(near.parent().filter(|folder| folder.has_root()).map(Path::to_owned));
        }
        let (mut shaders, mut budget) = (Vec::new(), 0..MAX_SEARCHED_ENTRIES);
        while let Some(folder) = pending.pop() {
            for (entry, _) in fs::read_dir(folder).into_iter().flatten().flatten().zip(&mut budget) {
                let is_passed_over = entry
                    .file_name()
                    .to_str()
                    .is_some_and(|name| name.starts_with('.') || matches!(name, "target" | "node_modules"));
                match entry.file_type() {
                    Ok(kind) if kind.is_dir() => pending.extend((!is_passed_over).then(|| entry.path())),
                    _ => shaders.extend(Some(entry.path()).filter(|path| editor::names_a_stage(path))),
                }
            }
        }
        shaders.sort();
        shaders
    }
}

/// The compiler calls these `<seedance/brdf.glsl>`.
pub(crate) fn library_file(name: &Path) -> Option<&'static seedance_std::File> {
    seedance_std::file(&name.to_str()?.strip_prefix('<')?.strip_suffix('>')?.replace('\\', "/"))
}

fn copy_library() -> Option<TempDir> {
    let copy = TempDir::with_prefix("seedance-").ok()?;
    fs::create_dir(copy.path().join(seedance_std::FOLDER)).ok()?;
    seedance_std::FILES.iter().try_for_each(|file| fs::write(copy.path().join(file.name), file.text)).ok()?;
    Some(copy)
}
