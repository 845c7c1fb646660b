//! Every truncation and every flipped bit. Checksums are recomputed here from the documented format alone.

use seedance_blob::*;
use sha2::{Digest, Sha256};

use crate::samples::*;

fn small() -> Vec<u8> {
    lit([LIT[0], LIT[1]]).finish().unwrap()
}

fn flips(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..bytes.len() * 8).map(|bit| {
        let mut flipped = bytes.to_vec();
        flipped[bit / 8] ^= 1 << (bit % 8);
        flipped
    })
}

/// Flipped, cut short, and with a byte too many.
fn damaged(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    flips(bytes).chain((0..bytes.len()).map(|length| bytes[..length].to_vec())).chain([[bytes, &[0]].concat()])
}

/// Recomputes the checksum of a blob that was `sound`, and first, if `digests`, those of its parts.
fn reseal(mut blob: Vec<u8>, sound: &[u8], digests: bool) -> Vec<u8> {
    let number = |at: usize| u32::from_le_bytes(sound[at..at + 4].try_into().unwrap()) as usize;
    let parts = number(12) + number(16) + 1;
    let (header, checksum) = (20 + 4 * parts, blob.len() - 32);
    let (mut start, first_digest) = (header, checksum - 32 * parts);
    for part in (0..parts).filter(|_| digests) {
        let digest = Sha256::digest(&blob[start..][..number(20 + 4 * part)]);
        blob[first_digest + 32 * part..][..32].copy_from_slice(&digest);
        start += number(20 + 4 * part);
    }
    let digest = Sha256::digest([&blob[..header], &blob[first_digest..checksum]].concat());
    blob[checksum..].copy_from_slice(&digest);
    blob
}

fn reseal_delta(mut delta: Vec<u8>) -> Vec<u8> {
    delta.truncate(delta.len() - 32);
    delta.extend(Sha256::digest(&delta));
    delta
}

#[test]
fn a_damaged_blob_or_shard_is_an_error() {
    assert!(damaged(&small()).all(|blob| Blob::parse(&blob).is_err()));
    let shard = lit([LIT[0]]).finish_shard(0, 1, b"").unwrap();
    assert!(damaged(&shard).all(|shard| matches!(merge(&[shard]), Err(MergeError::Read(0, _)))));
}

#[test]
fn a_new_checksum_does_not_hide_damage() {
    let sound = small();
    assert_eq!(reseal(sound.clone(), &sound, true), sound);
    assert!(
        flips(&sound).map(|blob| reseal(blob, &sound, false)).all(|blob| blob == sound || Blob::parse(&blob).is_err())
    );
}

#[test]
fn a_forged_blob_is_an_error_or_safe_to_use() {
    let sound = lit([LIT[0]]).finish().unwrap();
    let (mut accepted, mut refused) = (0, 0);
    for forged in flips(&sound).map(|blob| reseal(blob, &sound, true)) {
        let Ok(blob) = Blob::parse(&forged) else {
            refused += 1;
            continue;
        };
        accepted += 1;
        blob.layout().raised_limits();
        for variant in blob.variants() {
            assert_eq!(blob.find(&Vec::from_iter(variant.values())).unwrap().content_key(), variant.content_key());
            for reflection in variant.shaders().map(Shader::reflection) {
                let _ = LayoutBuilder::new().add(&[], reflection, variant.specialization());
                for block in reflection.bindings.iter().flat_map(|binding| &binding.block) {
                    reflection.write_initial_values(block, &mut [0; 24]);
                }
            }
        }
    }
    assert!(accepted > 1000 && refused > 1000, "{accepted} and {refused}");
}

#[test]
fn a_damaged_delta_is_an_error_and_a_forged_one_never_gives_another_blob() {
    let (old, new) = (lit(LIT).finish().unwrap(), lit_edited());
    let delta = diff(&old, &new).unwrap();
    assert!(damaged(&delta).all(|delta| patch(&old, &delta).is_err()));
    assert!(flips(&delta).all(|delta| patch(&old, &reseal_delta(delta)).ok().is_none_or(|patched| patched == new)));
    assert!(damaged(&old).step_by(7).all(|old| patch(&old, &delta).is_err()));
}

#[test]
fn a_delta_cannot_multiply_the_old_blob() {
    let old = blob_of([Code { length: 5_000, ..CODE }]);
    let mut delta = diff(&old, &old).unwrap()[..76].to_vec();
    // One module, made by one edit of part 0 that copies its first 65,536 bytes a million times.
    delta.extend([1, 1, 2, 0, 0xc0, 0x84, 0x3d, 0, 0, 0x80, 0x80, 4]);
    delta.extend([0, 0xff, 0xff, 7, 0x80, 0x80, 4].repeat(999_999));
    delta.extend([0; 32]);
    assert_eq!(patch(&old, &reseal_delta(delta)), Err(ReadError::Malformed("the delta does not fit the old blob")));
}

#[test]
fn a_later_version_is_named() {
    let mut blob = small();
    blob[8] = 2;
    assert_eq!(Blob::parse(&blob).unwrap_err(), ReadError::UnsupportedVersion(2));
}
