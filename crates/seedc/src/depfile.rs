//! Rules that tell Make and Ninja which files an output was made from.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::console::Outcome;

pub(crate) enum Target<'a> {
    File(&'a Path),
    Files(&'a [PathBuf]),
    /// From `-MT`. It may hold Make's own syntax, so only its bare spaces are escaped.
    Given(&'a OsStr),
}

pub(crate) fn rule<'a>(target: Target<'_>, prerequisites: impl Iterator<Item = &'a Path>) -> Outcome<Vec<u8>> {
    let mut rule = Vec::new();
    match target {
        Target::File(path) => push_path(&mut rule, path)?,
        Target::Files(paths) => {
            for path in paths {
                rule.extend((!rule.is_empty()).then_some(b' '));
                push_path(&mut rule, path)?;
            }
        }
        Target::Given(text) => {
            for &byte in text.as_encoded_bytes() {
                if byte == b' ' && rule.last() != Some(&b'\\') {
                    rule.push(b'\\');
                }
                rule.push(byte);
            }
        }
    }
    rule.push(b':');
    for path in prerequisites {
        rule.push(b' ');
        push_path(&mut rule, path)?;
    }
    rule.push(b'\n');
    Ok(rule)
}

fn push_path(rule: &mut Vec<u8>, path: &Path) -> Outcome {
    let bytes = path.as_os_str().as_encoded_bytes();
    if bytes.contains(&b'\n') || bytes.contains(&b'\r') || bytes.ends_with(b"\\") {
        return Err(format!("a dependency file has no way to name {path:?}").into());
    }
    let mut backslashes = 0;
    for &byte in bytes {
        match byte {
            // Backslashes are themselves, except that a run of them before white space is halved.
            b' ' | b'\t' => rule.extend(std::iter::repeat_n(b'\\', backslashes + 1)),
            b'#' => rule.push(b'\\'),
            // On Windows it follows a drive letter, which both tools know.
            b':' if !cfg!(windows) => rule.push(b'\\'),
            b'$' => rule.push(b'$'),
            _ => {}
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
        rule.push(byte);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text() {
        let rule = rule(Target::File("a b.spv".as_ref()), ["$(x)#1", r"c\ d"].into_iter().map(Path::new)).unwrap();
        assert_eq!(String::from_utf8(rule).unwrap(), "a\\ b.spv: $$(x)\\#1 c\\\\\\ d\n");
    }

    #[test]
    fn a_given_target_keeps_its_syntax() {
        let rule = rule(Target::Given(r"$(OUT)/a b\ c".as_ref()), std::iter::empty()).unwrap();
        assert_eq!(rule, b"$(OUT)/a\\ b\\ c:\n");
    }

    #[test]
    fn a_line_break_is_refused() {
        assert!(rule(Target::File("a\nb: c".as_ref()), std::iter::empty()).is_err());
    }
}
