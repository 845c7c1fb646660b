//! Finding shaders where there is no manifest.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use crate::Source;

/// The shaders in `folder` and its subfolders, sorted: the files whose names end in a stage, as `lit.frag` and
/// `lit.frag.glsl` do, and the `.glsl` files that have a `#pragma shader_stage`.
///
/// Hidden files and folders are left out, and so are folders that are marked as caches, as cargo's `target` is.
pub fn find_shaders(folder: impl AsRef<Path>) -> io::Result<Vec<PathBuf>> {
    let mut shaders = Vec::new();
    search(folder.as_ref(), &mut HashSet::new(), &mut shaders)?;
    Ok(shaders)
}

/// `around` keeps links from leading in a circle.
fn search(folder: &Path, around: &mut HashSet<PathBuf>, shaders: &mut Vec<PathBuf>) -> io::Result<()> {
    let identity = folder.canonicalize()?;
    if !around.insert(identity.clone()) {
        return Ok(());
    }
    let mut names = folder.read_dir()?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
    names.sort();
    for path in names.into_iter().map(|name| folder.join(name)) {
        if path.is_file() && is_shader(&Source::file(&path)) {
            shaders.push(path);
        } else if path.is_dir() && !path.join("CACHEDIR.TAG").exists() {
            search(&path, around, shaders)?;
        }
    }
    around.remove(&identity);
    Ok(())
}

fn is_shader(source: &Source) -> bool {
    let is_pragma = |line: &str| line.split_whitespace().collect::<String>().starts_with("#pragmashader_stage(");
    let has_pragma = |bytes: &[u8]| seedance_source::SourceFile::new("", bytes).spliced().lines().any(is_pragma);
    let is_glsl = source.path().extension().is_some_and(|extension| extension == "glsl");
    source.implied_stage().is_some() || (is_glsl && source.read().is_ok_and(|bytes| has_pragma(&bytes)))
}
