//! Any bytes are preprocessed or refused, and preprocessing the result again changes no token.

#![no_main]

use seedance::Source;
use seedance_fuzz::{accepted, render, shader_and_compiler};

seedance_fuzz::mutate_tokens!("preprocess.dict");

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (shader, compiler) = shader_and_compiler(input);
    let Some(listing) = accepted(compiler.preprocess(&Source::text("a.frag", shader))) else { return };
    render(listing.warnings());
    if let Some(again) = accepted(compiler.preprocess(&Source::text("a.frag", listing.text()))) {
        assert_eq!(code(again.text()), code(listing.text()));
    }
});

/// Without directives and white space.
fn code(text: &str) -> String {
    text.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).collect()
}
