//! Choosing the shaders.

use std::ffi::OsStr;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use crate::Result;

/// The absolute paths of the shaders under `folder`, sorted. No `extensions` means those of all stages.
pub fn find(folder: &Path, extensions: &[String]) -> Result<Vec<PathBuf>> {
    let is_wanted = |extension: &str| {
        seedance::stage_named(extension).is_some()
            && (extensions.is_empty() || extensions.iter().any(|e| e == extension))
    };
    let (mut folders, mut files) = (vec![std::path::absolute(folder)?], Vec::new());
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().map_err(|error| format!("cannot read `{}`: {error}", folder.display()))? {
            let entry = entry?;
            let path = entry.path();
            if entry.file_type()?.is_dir() {
                folders.push(path);
            } else if path.extension().and_then(OsStr::to_str).is_some_and(is_wanted) {
                files.push(path);
            }
        }
    }
    files.sort();
    if files.is_empty() { Err(format!("there is no shader in `{}`", folder.display()).into()) } else { Ok(files) }
}

/// At most `count` of `items`, evenly spaced.
pub fn sample<T: Clone>(items: Vec<T>, count: Option<NonZero<usize>>) -> Vec<T> {
    match count.map(NonZero::get) {
        Some(count) if count < items.len() => {
            (0..count).map(|index| items[index * items.len() / count].clone()).collect()
        }
        _ => items,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_is_spread_over_the_whole() {
        assert_eq!(sample((0..10).collect(), NonZero::new(4)), [0, 2, 5, 7]);
        assert_eq!(sample(vec![1, 2], NonZero::new(4)), [1, 2]);
    }
}
