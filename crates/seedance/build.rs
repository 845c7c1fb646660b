//! Works out `SEEDANCE_IDENTITY`, by which the build cache and the shards of a blob tell compilers apart.
//!
//! The version is enough for a release, whose inner crates are pinned to it. In a checkout, the sources of those crates
//! are at hand and may differ under one version, so they count too.

use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    let mut hash = Fnv::default();
    hash.add_tree("src".as_ref())?;
    let manifest = fs::read_to_string("Cargo.toml")?;
    for name in manifest.lines().filter_map(|line| line.strip_prefix("seedance-")?.split(['.', ' ']).next()) {
        let folders =
            ["..", "../.."].into_iter().flat_map(|up| ["src", "seedance"].map(|it| format!("{up}/{name}/{it}")));
        folders.filter(|folder| Path::new(folder).is_dir()).try_for_each(|folder| hash.add_tree(folder.as_ref()))?;
    }
    println!("cargo::rustc-env=SEEDANCE_IDENTITY={}-{:016x}", env!("CARGO_PKG_VERSION"), hash.0);
    Ok(())
}

/// FNV-1a, which unlike the standard library's hashers is the same with every version of Rust.
struct Fnv(u64);

impl Default for Fnv {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Fnv {
    fn add_tree(&mut self, folder: &Path) -> io::Result<()> {
        println!("cargo::rerun-if-changed={}", folder.display());
        self.add(folder)
    }

    fn add(&mut self, path: &Path) -> io::Result<()> {
        if path.is_dir() {
            let mut entries = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
            entries.sort();
            return entries.iter().try_for_each(|entry| self.add(entry));
        }
        // An editor's lock may be a link to nothing, and a checkout on Windows has other line ends.
        for byte in fs::read(path).unwrap_or_default().into_iter().filter(|&byte| byte != b'\r') {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
        Ok(())
    }
}
