//! Gives mutated blobs and deltas their checksums again, so that what lies behind those is reached.

use sha2::{Digest, Sha256};

/// A sound blob, which deltas start from.
pub const SOUND: &[u8] = include_bytes!("../../crates/blob/tests/fixtures/v1.seedblob");

const DIGEST_BYTES: usize = 32;
const COUNTS_AT: usize = 12;
const LENGTHS_AT: usize = 20;

/// `blob` with new digests. Its last part takes up whatever was inserted or removed.
pub fn sealed_blob(blob: &[u8]) -> Option<Vec<u8>> {
    let number = |at: usize| Some(u32::from_le_bytes(*blob.get(at..)?.first_chunk()?) as usize);
    let earlier_parts = number(COUNTS_AT)? + number(COUNTS_AT + 4)?;
    let content = blob.get(..blob.len().checked_sub(DIGEST_BYTES * (earlier_parts + 2))?)?;
    let (header, body) = content.split_at_checked(LENGTHS_AT + 4 * (earlier_parts + 1))?;
    let (mut rest, mut digests) = (body, Vec::new());
    for part in 0..earlier_parts {
        digests.extend(Sha256::digest(rest.split_off(..number(LENGTHS_AT + 4 * part)?)?));
    }
    digests.extend(Sha256::digest(rest));
    let header = [&header[..header.len() - 4], &(rest.len() as u32).to_le_bytes()].concat();
    let checksum = Sha256::new().chain_update(&header).chain_update(&digests).finalize();
    Some([&header, body, &digests, &checksum].concat())
}

pub fn sealed_delta(delta: &[u8]) -> Vec<u8> {
    let content = &delta[..delta.len().saturating_sub(DIGEST_BYTES)];
    [content, &Sha256::digest(content)].concat()
}
