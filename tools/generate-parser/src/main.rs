//! Regenerates `grammar/src/parser/generated.rs` from `grammar/src/parser/glsl.lalrpop`.
//!
//! The result is committed, so that building Seedance does not build lalrpop.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

const HEADER: &str = "// @generated from glsl.lalrpop by `cargo run -p seedance-generate-parser`. Do not edit.\n";

fn parser_path(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../grammar/src/parser").join(file)
}

fn generate() -> Result<String, Box<dyn Error>> {
    let scratch = tempfile::tempdir()?;
    let grammar = scratch.path().join("glsl.lalrpop");
    fs::copy(parser_path("glsl.lalrpop"), &grammar)?;
    lalrpop::Configuration::new().emit_whitespace(false).log_quiet().process_file(&grammar)?;
    Ok(HEADER.to_owned() + &fs::read_to_string(grammar.with_extension("rs"))?)
}

fn main() -> Result<(), Box<dyn Error>> {
    Ok(fs::write(parser_path("generated.rs"), generate()?)?)
}

#[test]
fn the_committed_parser_is_current() {
    let committed = fs::read_to_string(parser_path("generated.rs")).unwrap();
    assert!(committed == generate().unwrap(), "run `cargo run -p seedance-generate-parser`");
}
