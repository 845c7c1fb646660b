//! Given a file, a target runs it and ends. Having this test also makes `cargo test` build the targets.

use std::process::Command;

#[test]
fn each_target_runs_a_seed() {
    for (target, seed) in [
        (env!("CARGO_BIN_EXE_preprocess"), "examples/uv-waves.frag"),
        (env!("CARGO_BIN_EXE_compile"), "examples/uv-waves.frag"),
        (env!("CARGO_BIN_EXE_ir"), "crates/ir/tests/ir/everything.ir"),
        (env!("CARGO_BIN_EXE_manifest"), "examples/material/Seedance.toml"),
        (env!("CARGO_BIN_EXE_blob"), "crates/blob/tests/fixtures/v1.seedblob"),
        (env!("CARGO_BIN_EXE_blob"), "crates/blob/tests/fixtures/v1.seeddelta"),
    ] {
        let output = Command::new(target).arg(format!("{}/../{seed}", env!("CARGO_MANIFEST_DIR"))).output().unwrap();
        let log = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && log.contains("Executed "), "{target}: {log}");
    }
}

#[test]
fn sealing_leaves_what_is_sound_as_it_is() {
    use seedance_fuzz::blobs::{SOUND, sealed_blob, sealed_delta};

    let delta = seedance::blob::diff(SOUND, SOUND).unwrap();
    assert_eq!((sealed_blob(SOUND).unwrap(), sealed_delta(&delta)), (SOUND.to_vec(), delta));
}
