//! Any bytes are a blob, a delta, or are refused.

#![no_main]

use seedance::blob::{Blob, LayoutBuilder, Shader, diff, merge, patch};
use seedance_fuzz::blobs::{SOUND, sealed_blob, sealed_delta};

/// Where a delta has the hash of the new blob.
const NEW_HASH: std::ops::Range<usize> = 44..76;

libfuzzer_sys::fuzz_target!(|input: &[u8]| if input.starts_with(b"SEEDDIFF") { delta(input) } else { blob(input) });

/// Patching gives only the sound blob that the delta names.
fn delta(input: &[u8]) {
    for delta in [input, &sealed_delta(input)] {
        if let Ok(new) = patch(SOUND, delta) {
            assert_eq!(Blob::parse(&new).unwrap().hash(), &delta[NEW_HASH]);
        }
    }
}

/// A blob that is accepted can be used in every way.
fn blob(input: &[u8]) {
    let bytes = sealed_blob(input).unwrap_or_else(|| input.to_vec());
    if let Ok(merged) = merge(&[&bytes]) {
        Blob::parse(&merged).unwrap();
    }
    let Ok(blob) = Blob::parse(&bytes) else { return };
    blob.layout().raised_limits();
    let mut layout = LayoutBuilder::new();
    for variant in blob.variants() {
        assert_eq!(blob.find(&Vec::from_iter(variant.values())).unwrap().content_key(), variant.content_key());
        for reflection in variant.shaders().map(Shader::reflection) {
            let _ = layout.add(&[], reflection, variant.specialization());
            let blocks = reflection.bindings.iter().flat_map(|binding| &binding.block);
            blocks.for_each(|block| reflection.write_initial_values(block, &mut [0; 64]));
        }
    }
    for (old, new) in [(SOUND, &*bytes), (&bytes, SOUND)] {
        assert_eq!(patch(old, &diff(old, new).unwrap()).unwrap(), new);
    }
}
