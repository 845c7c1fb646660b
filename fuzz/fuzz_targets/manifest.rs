//! Any bytes are a manifest or are refused. The files that it names are not read.

#![no_main]

use seedance::Source;
use seedance::blob::MAX_VARIANTS;
use seedance::project::Manifest;
use seedance_fuzz::accepted;

seedance_fuzz::mutate_tokens!("manifest.dict");

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(manifest) = accepted(Manifest::parse(Manifest::FILE_NAME, input)) else { return };
    for pipeline in manifest.pipelines() {
        assert!((1..=MAX_VARIANTS).contains(&pipeline.variants().len()));
        let first = pipeline.variants().next().unwrap();
        assert!(pipeline.variants().skip(1).take(8).all(|other| other.values().ne(first.values())));
        accepted(manifest.compiler(Some(first)).preprocess(&Source::text("a.frag", "")));
    }
});
