//! Why stored bytes could not be read.

use std::fmt;

/// Why a blob, a shard or a delta could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReadError {
    /// The bytes do not start with the magic number of what was expected, which is named.
    WrongMagic(&'static str),
    /// The format version is not one that this release reads.
    UnsupportedVersion(u32),
    /// The named item has a field or a value that only a later release knows.
    Unsupported(&'static str),
    /// The data ends too early.
    Truncated,
    /// The data does not match its checksum.
    Checksum,
    /// The data breaks the stated rule of the format.
    Malformed(&'static str),
    /// A whole blob was expected, and this is one shard of it.
    Shard,
    /// The delta was made from another blob than the one it is applied to.
    WrongBase,
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongMagic(expected) => write!(f, "this is not a Seedance {expected}"),
            Self::UnsupportedVersion(version) => write!(f, "this release cannot read format version {version}"),
            Self::Unsupported(item) => write!(f, "the data holds a `{item}` that only a later release can read"),
            Self::Truncated => f.write_str("the data is damaged: it ends too early"),
            Self::Checksum => f.write_str("the data is damaged: it does not match its checksum"),
            Self::Malformed(rule) => write!(f, "the data is damaged: {rule}"),
            Self::Shard => f.write_str("this is one shard of a blob; merge it with the others first"),
            Self::WrongBase => f.write_str("the delta was made from another blob"),
        }
    }
}

impl std::error::Error for ReadError {}

/// Fails with `complaint` unless the rule `holds`.
pub(crate) fn ensure(holds: bool, complaint: &'static str) -> Result<(), ReadError> {
    if holds { Ok(()) } else { Err(ReadError::Malformed(complaint)) }
}
