//! A folder of entries that many processes may use at once, and that any of them may be killed in.
//!
//! An entry is a file named after its key. It is written under another name and renamed, and it ends in a checksum of
//! its key and its contents. So there are no locks: whatever is missing, cut short or damaged is simply not found.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use crate::project::digest::Digest;

const EXTENSION: &str = "seedcache";

/// A small entry is counted as this large, which bounds the number of files too.
const MIN_ENTRY_BYTES: u64 = 32 << 10;

#[derive(Clone, Debug)]
pub(super) struct Store {
    pub(super) folder: PathBuf,
    pub(super) max_bytes: u64,
}

impl Store {
    fn path(&self, key: Digest) -> PathBuf {
        self.folder.join(format!("{key}.{EXTENSION}"))
    }

    pub(super) fn get(&self, key: Digest) -> Option<Vec<u8>> {
        let mut file = File::open(self.path(key)).ok()?;
        let length = file.metadata().ok().map(|metadata| metadata.len()).filter(|&length| length <= self.max_bytes)?;
        let mut bytes = Vec::with_capacity(usize::try_from(length).ok()?);
        (&mut file).take(length).read_to_end(&mut bytes).ok()?;
        let (contents, checksum) = bytes.split_last_chunk()?;
        if Digest::of([key.as_ref(), contents]) != Digest(*checksum) {
            return None;
        }
        bytes.truncate(contents.len());
        // This marks it as used. If that is not allowed, it is only evicted sooner.
        let _ = File::options().append(true).open(self.path(key)).and_then(|file| file.set_modified(SystemTime::now()));
        Some(bytes)
    }

    pub(super) fn put(&self, key: Digest, contents: &[u8]) -> io::Result<()> {
        static DRAFTS: AtomicU64 = AtomicU64::new(0);
        fs::create_dir_all(&self.folder)?;
        let (draft, mut file) = loop {
            let writer = format!("{}-{}", std::process::id(), DRAFTS.fetch_add(1, Ordering::Relaxed));
            let draft = self.folder.join(format!("{key}.{writer}.{EXTENSION}"));
            match File::create_new(&draft) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                file => break (draft, file?),
            }
        };
        let checksum = Digest::of([key.as_ref(), contents]);
        let written = file.write_all(contents).and_then(|()| file.write_all(checksum.as_ref()));
        drop(file);
        written.and_then(|()| fs::rename(&draft, self.path(key))).inspect_err(|_| drop(fs::remove_file(&draft)))
    }

    /// Removes the entries that were used longest ago, until the rest fit. A draft that a killed process left counts as
    /// an entry. Files that are not ours are left alone.
    pub(super) fn trim(&self) -> io::Result<()> {
        let ours = self.folder.read_dir()?.filter_map(|entry| {
            let entry = entry.ok().filter(|entry| entry.path().extension().is_some_and(|it| it == EXTENSION))?;
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len().max(MIN_ENTRY_BYTES), entry.path()))
        });
        let mut entries: Vec<_> = ours.collect();
        entries.sort_unstable();
        let mut room = self.max_bytes;
        for (_, bytes, path) in entries.into_iter().rev() {
            match room.checked_sub(bytes) {
                Some(left) => room = left,
                // Another process may have got there first.
                None => drop(fs::remove_file(path)),
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn key(name: &str) -> Digest {
        Digest::of([name])
    }

    #[test]
    fn a_damaged_or_misplaced_entry_is_not_found() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store { folder: folder.path().into(), max_bytes: 1 << 20 };
        store.put(key("a"), b"contents").unwrap();
        assert_eq!(store.get(key("a")).unwrap(), b"contents");

        let whole = fs::read(store.path(key("a"))).unwrap();
        fs::write(store.path(key("b")), &whole).unwrap();
        assert_eq!(store.get(key("b")), None);
        for at in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[at] ^= 1;
            for damaged in [&whole[..at], &flipped] {
                fs::write(store.path(key("a")), damaged).unwrap();
                assert_eq!(store.get(key("a")), None);
            }
        }
    }

    #[test]
    fn trimming_keeps_what_was_used_last_and_what_is_not_ours() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store { folder: folder.path().into(), max_bytes: 2 * MIN_ENTRY_BYTES };
        fs::write(folder.path().join("notes.txt"), vec![0; 1 << 20]).unwrap();
        for (seconds, name) in (1..).zip(["a", "b", "c"]) {
            store.put(key(name), b"").unwrap();
            let file = File::options().append(true).open(store.path(key(name))).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)).unwrap();
        }
        store.get(key("a")).unwrap();
        store.trim().unwrap();
        assert_eq!(["a", "b", "c"].map(|name| store.get(key(name)).is_some()), [true, false, true]);
        assert!(folder.path().join("notes.txt").exists());
    }
}
