//! The build cache, which holds whole blobs.
//!
//! Which files a pipeline reads is known only once it has been built, so there are two kinds of entry. Its *recipe*, a
//! digest of the compiler and of what the manifest says, leads to the paths that the last build looked at. The recipe
//! with those paths and what is at them now leads to a blob. A stale list of paths can only cause a miss: a blob is
//! stored under what its own build saw, and a build that sees the same makes the same.

mod store;

use std::io;
use std::path::PathBuf;

use seedance_source::StoredReport;

use self::store::Store;
use super::digest::Digest;
use super::snapshot::Snapshot;
use crate::Diagnostic;

/// A folder in which builds keep their blobs for later ones. Any number of projects and processes may share it.
///
/// A blob is found by the contents of its sources and includes, its part of the manifest and the compiler. Neither
/// times nor the project's place matter. Damaged entries are ignored.
#[derive(Clone, Debug)]
pub struct Cache(Store);

/// What is kept of a pipeline that was built.
pub(super) struct Entry {
    pub(super) blob: Vec<u8>,
    pub(super) warnings: Vec<Diagnostic>,
    /// All that was looked at, present or not.
    pub(super) paths: Vec<PathBuf>,
}

impl Cache {
    /// A cache of at most 512 MiB in `folder`, which is created when it is first written to.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self(Store { folder: folder.into(), max_bytes: 512 << 20 })
    }

    /// Sets the size that each build that adds to it trims it to.
    #[must_use]
    pub fn max_bytes(self, max_bytes: u64) -> Self {
        Self(Store { max_bytes, ..self.0 })
    }

    pub(super) fn get(&self, recipe: Digest, snapshot: &Snapshot) -> Option<Entry> {
        let paths: Vec<PathBuf> = serde_json::from_slice(&self.0.get(recipe)?).ok()?;
        let mut blob = self.0.get(with_inputs(recipe, &paths, snapshot))?;
        // The warnings follow the last line break, since JSON on one line has none.
        let end = blob.iter().rposition(|&byte| byte == b'\n')?;
        let stored: Vec<StoredReport> = serde_json::from_slice(&blob[end..]).ok()?;
        blob.truncate(end);
        let warnings = stored.into_iter().map(|stored| stored.restore(crate::explain::all()).map(Diagnostic));
        Some(Entry { blob, warnings: warnings.collect::<Option<_>>()?, paths })
    }

    pub(super) fn put(&self, recipe: Digest, snapshot: &Snapshot, entry: &Entry) -> io::Result<()> {
        let warnings = Vec::from_iter(entry.warnings.iter().map(|warning| StoredReport::from(warning.0.clone())));
        let contents = [&entry.blob[..], b"\n", &serde_json::to_vec(&warnings)?].concat();
        self.0.put(with_inputs(recipe, &entry.paths, snapshot), &contents)?;
        self.0.put(recipe, &serde_json::to_vec(&entry.paths)?)
    }

    pub(super) fn trim(&self) -> io::Result<()> {
        self.0.trim()
    }
}

/// Stands for `recipe` and for what is at each of `paths`.
pub(super) fn with_inputs(recipe: Digest, paths: &[PathBuf], snapshot: &Snapshot) -> Digest {
    let inputs = paths.iter().map(|path| Digest::of([path.as_os_str().as_encoded_bytes(), &snapshot.digest(path).0]));
    Digest::of([recipe].into_iter().chain(inputs))
}
