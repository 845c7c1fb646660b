//! SHA-256 over a sequence of parts.

use std::fmt;
use std::hash::Hasher;

use sha2::{Digest as _, Sha256};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Digest(pub(super) [u8; 32]);

impl Digest {
    /// Different sequences of parts have different digests, also if their bytes run together alike.
    pub(super) fn of<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> Self {
        let mut hasher = Sha256::new();
        for part in parts {
            hasher.update((part.as_ref().len() as u64).to_le_bytes());
            hasher.update(part);
        }
        Self(hasher.finalize().into())
    }

    /// Of what `feed` writes.
    pub(super) fn of_stream(feed: impl FnOnce(&mut Stream)) -> Self {
        let mut stream = Stream::default();
        feed(&mut stream);
        Self::of([stream.0])
    }
}

/// Gathers many small writes, which are hashed faster in one piece.
#[derive(Default)]
pub(super) struct Stream(Vec<u8>);

impl Hasher for Stream {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        u64::from_le_bytes(*Digest::of([&self.0]).0.first_chunk().expect("a digest has 32 bytes"))
    }
}

impl AsRef<[u8]> for Digest {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}
