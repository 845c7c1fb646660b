//! Files of format version 1, which every later release has to open.

use seedance_blob::*;

use crate::samples::*;

const BLOB: &[u8] = include_bytes!("../fixtures/v1.seedblob");
const DELTA: &[u8] = include_bytes!("../fixtures/v1.seeddelta");
const KEYS: &str = include_str!("../fixtures/v1.keys");

/// The content key and a cache key of each variant.
fn keys(blob: &[u8]) -> String {
    let mut device = DeviceFingerprint::default();
    (device.vendor_id, device.device_id, device.driver_id, device.driver_version) = (1, 2, 3, 4);
    (device.pipeline_cache_uuid, device.pointer_width, device.options) = ([5; 16], 64, "robust".into());
    let blob = Blob::parse(blob).unwrap();
    blob.variants().map(Variant::content_key).map(|key| format!("{key} {}\n", device.cache_key(&key))).collect()
}

#[test]
fn version_1_opens_with_the_same_contents_and_keys() {
    crate::variants::assert_is_lit(&Blob::parse(BLOB).unwrap());
    assert_eq!(keys(BLOB), KEYS);
    assert_eq!(patch(BLOB, DELTA).unwrap(), lit_edited());
}

/// `BLESS_UNRELEASED_FORMAT=1` writes the fixtures anew. That is for a version that has not been released.
#[test]
fn version_1_is_still_written_the_same() {
    let blob = lit(LIT).finish().unwrap();
    if std::env::var_os("BLESS_UNRELEASED_FORMAT").is_some() {
        let delta = diff(&blob, &lit_edited()).unwrap();
        for (extension, bytes) in [("seedblob", &blob[..]), ("seeddelta", &delta), ("keys", keys(&blob).as_bytes())] {
            std::fs::write(format!("{}/tests/fixtures/v1.{extension}", env!("CARGO_MANIFEST_DIR")), bytes).unwrap();
        }
    }
    assert!(blob == BLOB, "the format has changed");
}
