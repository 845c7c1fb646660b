//! The standard library: the GLSL in `seedance/`, embedded. This crate is internal to Seedance; the GLSL is not.
//!
//! Every name that a file declares is public for good, and starts with `sd_`, `Sd` or `SD_`. A file declares no
//! resource, and uses nothing that only some stages have, so including it changes nothing until a function is called.

/// One file of the library.
#[derive(Clone, Copy, Debug)]
pub struct File {
    /// What stands between the angle brackets of its `#include`.
    pub name: &'static str,
    pub text: &'static str,
}

/// How the name of every file starts.
pub const FOLDER: &str = "seedance/";

macro_rules! embed {
    ($($stem:ident)*) => {
        &[$(File {
            name: concat!("seedance/", stringify!($stem), ".glsl"),
            text: include_str!(concat!("../seedance/", stringify!($stem), ".glsl")),
        }),*]
    };
}

/// In alphabetical order.
pub const FILES: &[File] =
    embed!(brdf color environment extrapolate fog light math motion normal_map sdf shadow tonemap);

/// The file that `#include <name>` means.
pub fn file(name: &str) -> Option<&'static File> {
    FILES.iter().find(|file| file.name == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_is_embedded() {
        let folder = std::fs::read_dir(format!("{}/{FOLDER}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let mut names: Vec<_> =
            folder.map(|entry| format!("{FOLDER}{}", entry.unwrap().file_name().display())).collect();
        names.sort();
        assert_eq!(FILES.iter().map(|file| file.name).collect::<Vec<_>>(), names);
    }
}
