//! Links the C++ library statically where that is possible. Loading it takes a quarter of the time of a small compile.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const ARCHIVE: &str = "libstdc++.a";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_native = env::var_os("HOST") == env::var_os("TARGET");
    let is_gnu_linux = env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu"));
    if is_native
        && is_gnu_linux
        && env::var_os("CARGO_FEATURE_BUNDLED_VALIDATOR").is_some()
        && let Some((archive, folder)) = find_archive().zip(env::var_os("OUT_DIR"))
        && fs::copy(archive, Path::new(&folder).join(ARCHIVE)).is_ok()
    {
        // The linker takes a library from the first folder that has it in any form.
        println!("cargo::rustc-link-search=native={}", folder.display());
    }
}

fn find_archive() -> Option<PathBuf> {
    let output = Command::new("cc").arg(format!("-print-file-name={ARCHIVE}")).output().ok()?;
    Some(PathBuf::from(String::from_utf8(output.stdout).ok()?.trim_end())).filter(|path| path.is_absolute())
}
