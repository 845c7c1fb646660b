//! The bytes of a cache file. Numbers are little-endian.
//!
//! | Bytes | Holds |
//! |---|---|
//! | 8 | `SEEDPC01` |
//! | 8 | The length of the file |
//! | 16 | The XXH3-128 of all that follows |
//! | 8 + n | The device's fingerprint, after its length |
//! | 32 + 8 + 8 + 8 + n each | An entry: its [`Key`], its slot, and the driver's data after its length |

use std::collections::BTreeMap;
use std::sync::Arc;

use seedance_blob::{CacheKey, DeviceFingerprint};
use xxhash_rust::xxh3::xxh3_128;

use super::Rejection;

const MAGIC: [u8; 8] = *b"SEEDPC01";
const HEADER: usize = 32;

/// With a signature of what the application adds to a blob: vertex layouts, array lengths and the pass.
pub(super) type Key = (CacheKey, u64);

#[derive(Clone)]
pub(super) struct Entry {
    /// Stands for the pipeline's name and variant, which stay when its code changes.
    pub slot: u64,
    /// From `vkGetPipelineCacheData`, for this pipeline alone.
    pub data: Arc<[u8]>,
}

pub(super) type Entries = BTreeMap<Key, Entry>;

pub(super) fn encode(device: &DeviceFingerprint, entries: &Entries) -> Vec<u8> {
    let sized = |out: &mut Vec<u8>, bytes: &[u8]| {
        out.extend((bytes.len() as u64).to_le_bytes());
        out.extend_from_slice(bytes);
    };
    let mut out = vec![0; HEADER];
    sized(&mut out, &device.to_bytes());
    for ((key, additions), entry) in entries {
        out.extend(key.as_bytes());
        out.extend([additions.to_le_bytes(), entry.slot.to_le_bytes()].as_flattened());
        sized(&mut out, &entry.data);
    }
    let header = [&MAGIC[..], &(out.len() as u64).to_le_bytes(), &xxh3_128(&out[HEADER..]).to_le_bytes()].concat();
    out[..HEADER].copy_from_slice(&header);
    out
}

pub(super) fn decode(device: &DeviceFingerprint, bytes: &[u8]) -> Result<Entries, Rejection> {
    if bytes.is_empty() {
        return Err(Rejection::Empty);
    }
    if !bytes.starts_with(&MAGIC[..bytes.len().min(MAGIC.len())]) {
        return Err(Rejection::Damaged);
    }
    let mut input = Reader(bytes);
    let header = (input.array::<8>(), input.number(), input.array());
    let (Some(_), Some(length), Some(checksum)) = header else { return Err(Rejection::Truncated) };
    if xxh3_128(input.0).to_le_bytes() != checksum {
        return Err(if length > bytes.len() as u64 { Rejection::Truncated } else { Rejection::Damaged });
    }
    if input.sized().filter(|_| length == bytes.len() as u64).ok_or(Rejection::Damaged)? != device.to_bytes() {
        return Err(Rejection::OtherDevice);
    }
    let mut entries = Entries::new();
    while !input.0.is_empty() {
        let (key, entry) = input.entry().ok_or(Rejection::Damaged)?;
        if !is_from(device, &entry.data) {
            return Err(Rejection::OtherDevice);
        }
        entries.insert(key, entry);
    }
    Ok(entries)
}

/// Whether `data` starts with this device's `VkPipelineCacheHeaderVersionOne`.
pub(super) fn is_from(device: &DeviceFingerprint, data: &[u8]) -> bool {
    let words = [32, 1, device.vendor_id, device.device_id].map(u32::to_le_bytes);
    data.starts_with(&[words.as_flattened(), &device.pipeline_cache_uuid].concat())
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    fn number(&mut self) -> Option<u64> {
        self.array().map(u64::from_le_bytes)
    }

    fn sized(&mut self) -> Option<&'a [u8]> {
        let length = usize::try_from(self.number()?).ok()?;
        self.0.split_off(..length)
    }

    fn entry(&mut self) -> Option<(Key, Entry)> {
        let key = (CacheKey::from_bytes(self.array()?), self.number()?);
        Some((key, Entry { slot: self.number()?, data: self.sized()?.into() }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(device: &DeviceFingerprint, driver_header: [u32; 8]) -> Vec<u8> {
        let data = [driver_header.map(u32::to_le_bytes).as_flattened(), b"code"].concat().into();
        encode(device, &[((CacheKey::from_bytes([7; 32]), 1), Entry { slot: 2, data })].into())
    }

    const DRIVER_HEADER: [u32; 8] = [32, 1, 0, 0, 0, 0, 0, 0];

    #[test]
    fn every_cut_and_every_flipped_bit_is_refused() {
        let device = DeviceFingerprint::default();
        let bytes = file(&device, DRIVER_HEADER);
        assert_eq!(encode(&device, &decode(&device, &bytes).unwrap()), bytes);
        for length in 1..bytes.len() {
            assert_eq!(decode(&device, &bytes[..length]).err(), Some(Rejection::Truncated), "{length}");
        }
        for bit in 0..8 * bytes.len() {
            let mut flipped = bytes.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            assert_eq!(decode(&device, &flipped).err(), Some(Rejection::Damaged), "{bit}");
        }
    }

    #[test]
    fn another_device_or_driver_is_refused() {
        let device = DeviceFingerprint::default();
        let changes: [fn(&mut DeviceFingerprint); 5] = [
            |it| it.vendor_id = 1,
            |it| it.device_id = 1,
            |it| it.driver_id = 1,
            |it| it.driver_version = 1,
            |it| it.pipeline_cache_uuid[15] = 1,
        ];
        for change in changes {
            let mut other = device.clone();
            change(&mut other);
            assert_eq!(decode(&other, &file(&device, DRIVER_HEADER)).err(), Some(Rejection::OtherDevice));
        }
        let foreign_data = file(&device, [32, 1, 0, 9, 0, 0, 0, 0]);
        assert_eq!(decode(&device, &foreign_data).err(), Some(Rejection::OtherDevice));
    }
}
