//! Core GLSL: what it computes, what it accepts, and what it says of mistakes.

mod debugging;
mod diagnostics;
mod images;
mod opengl;
mod stages;
mod values;

use std::fs;
use std::path::PathBuf;

use seedance_tests::repository_file;

/// The shaders in a folder of `tests/shaders`, each with its text.
pub(crate) fn shaders_in(folder: &str) -> Vec<(PathBuf, String)> {
    let entries = fs::read_dir(repository_file("tests/shaders").join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension != "glsl" && extension != "txt"));
    paths.sort();
    assert!(!paths.is_empty(), "{folder} has no shaders");
    paths.into_iter().map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}
