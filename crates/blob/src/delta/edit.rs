//! One part as a series of new bytes and copies from an old part.
//!
//! Matching is greedy: at each byte, the longer of the match that carries on from the last copy and the one that a
//! hash of the next eight bytes finds. Time is linear in the two parts.

use crate::ReadError;
use crate::wire::{Reader, Wire};

/// A shorter copy would take more bytes than it saves.
const SHORTEST_COPY: usize = 5;

/// New bytes, then a copy.
#[derive(Debug)]
pub(super) struct Splice {
    literal: Vec<u8>,
    /// Where the copy starts, from the end of the one before.
    seek: i64,
    pub(super) length: usize,
}

impl Wire for Splice {
    fn write(&self, out: &mut Vec<u8>) {
        self.literal.len().write(out);
        out.extend(&self.literal);
        self.seek.write(out);
        self.length.write(out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, ReadError> {
        let literal = input.read()?;
        Ok(Self { literal: input.take(literal)?.to_vec(), seek: input.read()?, length: input.read()? })
    }
}

/// Where in the source each hash of eight bytes first occurs.
struct Index(Vec<u32>);

impl Index {
    fn new(source: &[u8]) -> Self {
        let mut index = Self(vec![0; (2 * source.len()).next_power_of_two()]);
        for position in (0..source.len()).rev() {
            if let Some(slot) = index.slot(&source[position..]) {
                index.0[slot] = position as u32;
            }
        }
        index
    }

    fn slot(&self, bytes: &[u8]) -> Option<usize> {
        let hash = u64::from_le_bytes(*bytes.first_chunk()?).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Some((hash.rotate_left(self.0.len().ilog2())) as usize & (self.0.len() - 1))
    }

    fn candidate(&self, bytes: &[u8]) -> Option<usize> {
        self.slot(bytes).map(|slot| self.0[slot] as usize)
    }
}

pub(super) fn find(source: &[u8], target: &[u8]) -> Vec<Splice> {
    let (index, mut splices) = (Index::new(source), Vec::new());
    let (mut written, mut position, mut source_end) = (0, 0, 0);
    while position < target.len() {
        let rest = &target[position..];
        let matched = |start: usize| (start, source.iter().skip(start).zip(rest).take_while(|(a, b)| a == b).count());
        // After an insertion the source carries on where it stopped; after a replacement, as far on as the target.
        let candidates = index.candidate(rest).into_iter().chain([source_end, source_end + position - written]);
        match candidates.map(matched).max_by_key(|&(_, length)| length) {
            Some((start, length)) if length >= SHORTEST_COPY => {
                let literal = target[written..position].to_vec();
                splices.push(Splice { literal, seek: start as i64 - source_end as i64, length });
                position += length;
                (written, source_end) = (position, start + length);
            }
            _ => position += 1,
        }
    }
    if written < target.len() {
        splices.push(Splice { literal: target[written..].to_vec(), seek: 0, length: 0 });
    }
    splices
}

/// The target, unless a copy lies outside `source`.
pub(super) fn apply(source: &[u8], splices: &[Splice]) -> Option<Vec<u8>> {
    let (mut target, mut source_end) = (Vec::new(), 0_usize);
    for Splice { literal, seek, length } in splices {
        let start = source_end.checked_add_signed((*seek).try_into().ok()?)?;
        source_end = start.checked_add(*length)?;
        target.extend(literal);
        target.extend(source.get(start..source_end)?);
    }
    Some(target)
}
