//! The outer layer of a blob: a list of parts, the SHA-256 of each, and a checksum over the header and those digests.
//! Every byte is hashed once, and a part is known by its digest.

use std::borrow::Cow;

use sha2::{Digest as _, Sha256};

use crate::ReadError;
use crate::wire::Reader;

pub(crate) type Digest = [u8; 32];

/// The format version that this release writes, for blobs and for deltas.
pub const FORMAT_VERSION: u32 = 1;

const MAGIC: [u8; 8] = *b"SEEDBLOB";

pub(crate) fn sha256(bytes: &[u8]) -> Digest {
    Sha256::digest(bytes).into()
}

#[derive(Clone, Debug)]
pub(crate) struct Part<'a> {
    pub(crate) bytes: Cow<'a, [u8]>,
    pub(crate) digest: Digest,
}

impl<'a> Part<'a> {
    pub(crate) fn new(bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        let bytes = bytes.into();
        Self { digest: sha256(&bytes), bytes }
    }

    pub(crate) fn borrowed(&self) -> Part<'_> {
        Part { bytes: Cow::Borrowed(&self.bytes), digest: self.digest }
    }
}

pub(crate) struct Container<'a> {
    pub(crate) modules: Vec<Part<'a>>,
    pub(crate) reflections: Vec<Part<'a>>,
    pub(crate) pipeline: Part<'a>,
}

impl<'a> Container<'a> {
    /// The inverse of [`parts`](Self::parts), unless there are too few.
    pub(crate) fn from_parts(mut parts: Vec<Part<'a>>, modules: usize) -> Option<Self> {
        let pipeline = parts.pop()?;
        let reflections = (modules <= parts.len()).then(|| parts.split_off(modules))?;
        Some(Self { modules: parts, reflections, pipeline })
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = &Part<'a>> {
        self.modules.iter().chain(&self.reflections).chain([&self.pipeline])
    }

    /// The file, unless a part has 4 GiB or more.
    pub(crate) fn write(&self) -> Option<Vec<u8>> {
        let mut out = [&MAGIC[..], &FORMAT_VERSION.to_le_bytes()].concat();
        let lengths = self.parts().map(|part| part.bytes.len());
        for number in [self.modules.len(), self.reflections.len()].into_iter().chain(lengths) {
            out.extend(u32::try_from(number).ok()?.to_le_bytes());
        }
        let digests: Vec<u8> = self.parts().flat_map(|part| part.digest).collect();
        let checksum = checksum(&out, &digests);
        out.reserve_exact(self.parts().map(|part| part.bytes.len()).sum::<usize>() + digests.len() + checksum.len());
        self.parts().for_each(|part| out.extend_from_slice(&part.bytes));
        out.extend(digests);
        out.extend(checksum);
        Some(out)
    }

    /// The parts, all checked, and the checksum.
    pub(crate) fn read(bytes: &'a [u8]) -> Result<(Self, Digest), ReadError> {
        let mut input = open(bytes, MAGIC, "blob")?;
        let (modules, reflections) = (fixed_u32(&mut input)? as usize, fixed_u32(&mut input)? as usize);
        let count = modules.saturating_add(reflections).saturating_add(1);
        let mut lengths = Reader(input.take(count.saturating_mul(4))?);
        let header = &bytes[..bytes.len() - input.0.len()];
        // Once there is room for the digests, `count` is known to be in proportion to the file.
        let trailer = input.0.len().checked_sub(count.saturating_add(1).saturating_mul(size_of::<Digest>()));
        let mut body = Reader(input.take(trailer.ok_or(ReadError::Truncated)?)?);
        let contents = (0..count).map(|_| body.take(fixed_u32(&mut lengths)? as usize));
        let contents = contents.collect::<Result<Vec<_>, _>>()?;
        body.finish()?;

        let digests = input.take(count * size_of::<Digest>())?;
        let stored = input.array()?;
        let parts: Vec<_> = contents.into_iter().map(Part::new).collect();
        if stored != checksum(header, digests) || !parts.iter().flat_map(|part| &part.digest).eq(digests) {
            return Err(ReadError::Checksum);
        }
        Ok((Self::from_parts(parts, modules).ok_or(ReadError::Truncated)?, stored))
    }
}

fn checksum(header: &[u8], digests: &[u8]) -> Digest {
    Sha256::new().chain_update(header).chain_update(digests).finalize().into()
}

fn fixed_u32(input: &mut Reader<'_>) -> Result<u32, ReadError> {
    input.array().map(u32::from_le_bytes)
}

/// What follows the magic number and the version.
pub(crate) fn open<'a>(bytes: &'a [u8], magic: [u8; 8], kind: &'static str) -> Result<Reader<'a>, ReadError> {
    let mut input = Reader(bytes.strip_prefix(&magic).ok_or(ReadError::WrongMagic(kind))?);
    match fixed_u32(&mut input)? {
        FORMAT_VERSION => Ok(input),
        version => Err(ReadError::UnsupportedVersion(version)),
    }
}
