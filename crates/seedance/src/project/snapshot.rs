//! The files of one build.
//!
//! Each is read once. So all variants see the same text even if it is saved meanwhile, and a digest always stands for
//! what was compiled.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::digest::Digest;
use crate::Source;

/// Paths start from `root`, which therefore appears in no module.
#[derive(Debug)]
pub(crate) struct Snapshot {
    root: PathBuf,
    files: Mutex<HashMap<PathBuf, Arc<File>>>,
}

#[derive(Debug)]
struct File {
    contents: io::Result<Vec<u8>>,
    digest: Digest,
    canonical: OnceLock<Option<PathBuf>>,
}

impl Snapshot {
    pub(super) fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), files: Mutex::default() }
    }

    fn file(&self, path: &Path) -> Arc<File> {
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let read = || {
            let contents = read(&self.root.join(path));
            Arc::new(File { digest: digest(&contents), contents, canonical: OnceLock::new() })
        };
        Arc::clone(files.entry(path.to_owned()).or_insert_with(read))
    }

    pub(crate) fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match &self.file(path).contents {
            Ok(contents) => Ok(contents.clone()),
            Err(error) => Err(io::Error::new(error.kind(), error.to_string())),
        }
    }

    pub(crate) fn canonicalize(&self, path: &Path) -> Option<PathBuf> {
        self.file(path).canonical.get_or_init(|| self.root.join(path).canonicalize().ok()).clone()
    }

    /// Of what is at `path`, which may be nothing.
    pub(super) fn digest(&self, path: &Path) -> Digest {
        self.file(path).digest
    }

    pub(super) fn input(&self, path: &Path) -> Input {
        let file = self.file(path);
        Input { path: self.root.join(path), digest: file.digest, exists: file.contents.is_ok() }
    }
}

/// A path that a build looked at, and what it found there.
#[derive(Clone, Debug)]
pub(super) struct Input {
    pub(super) path: PathBuf,
    pub(super) digest: Digest,
    pub(super) exists: bool,
}

impl Input {
    pub(super) fn is_current(&self) -> bool {
        digest(&read(&self.path)) == self.digest
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    Source::file(path).read().map(Vec::from)
}

fn digest(contents: &io::Result<Vec<u8>>) -> Digest {
    match contents {
        Ok(contents) => Digest::of([contents]),
        // Two parts, so that it is the digest of no file.
        Err(error) => Digest::of(["error", if crate::include::is_absence(error) { "absent" } else { "unreadable" }]),
    }
}
