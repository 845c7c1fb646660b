//! Links `seedc` so that it starts quickly. Loading a program takes longer than compiling a small shader.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Archives that stand in for shared libraries: the compiler's name for each, and the one that the linker looks for.
const ARCHIVES: [(&str, &str); 2] = [("libstdc++.a", "libstdc++.a"), ("libgcc_eh.a", "libgcc_s.a")];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_native = env::var_os("HOST") == env::var_os("TARGET");
    let is_gnu_linux = env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu"));
    let is_static = env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    let Some(folder) = env::var_os("OUT_DIR").filter(|_| is_native && is_gnu_linux && !is_static) else { return };

    // At a fixed address, the loader has no pointers in the tables to patch, and their pages are not copied.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    // A shared C++ library would bring in a second unwinder, so it is all of the archives or none.
    let archives: Option<Vec<_>> = ARCHIVES.iter().map(|&(name, alias)| Some((find_archive(name)?, alias))).collect();
    let copy = |(archive, alias): &(PathBuf, &str)| fs::copy(archive, Path::new(&folder).join(alias)).is_ok();
    if archives.is_some_and(|archives| archives.iter().all(copy)) {
        // The linker takes a library from the first folder that has it in any form.
        println!("cargo::rustc-link-search=native={}", folder.display());
    }
}

fn find_archive(name: &str) -> Option<PathBuf> {
    let output = Command::new("cc").arg(format!("-print-file-name={name}")).output().ok()?;
    Some(PathBuf::from(String::from_utf8(output.stdout).ok()?.trim_end())).filter(|path| path.is_absolute())
}
