//! Response files: `@FILE` stands for the arguments in `FILE`, quoted as for a POSIX shell.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::Path;

use crate::console::Failure;

/// Past these limits, a response file is taken to name itself or to have no end.
const MAX_FILES: usize = 256;
const MAX_BYTES: u64 = 16 << 20;

pub(crate) fn expand(arguments: impl Iterator<Item = OsString>) -> Result<Vec<OsString>, Failure> {
    let mut pending: Vec<_> = arguments.collect();
    pending.reverse();
    let (mut expanded, mut files) = (Vec::with_capacity(pending.len()), 0);
    while let Some(argument) = pending.pop() {
        let Some(name) = argument.as_encoded_bytes().strip_prefix(b"@") else {
            expanded.push(argument);
            continue;
        };
        files += 1;
        let path = os_string(name.to_vec());
        let words = if files > MAX_FILES {
            Err(io::Error::other(format!("more than {MAX_FILES} response files; does one name itself?")))
        } else {
            read(path.as_ref())
        };
        let words = words.map_err(|error| Failure::io("read the response file", path.as_ref(), &error))?;
        pending.extend(words.into_iter().rev().map(os_string));
    }
    Ok(expanded)
}

fn read(path: &Path) -> io::Result<Vec<Vec<u8>>> {
    let mut text = Vec::new();
    if std::fs::File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut text)? as u64 > MAX_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MiB", MAX_BYTES >> 20)));
    }
    if text.contains(&0) {
        return Err(io::Error::other("it is not UTF-8 text"));
    }
    split(&text).ok_or_else(|| io::Error::other("a quotation is not closed"))
}

fn split(text: &[u8]) -> Option<Vec<Vec<u8>>> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let mut plain = Vec::with_capacity(text.len());
    for (index, &byte) in text.iter().enumerate() {
        match (byte, text.get(index + 1)) {
            (b'\r', Some(b'\n')) => {}
            (b'\r', _) => plain.push(b'\n'),
            // There, a backslash separates folders.
            (b'\\', _) if cfg!(windows) => plain.extend(b"\\\\"),
            _ => plain.push(byte),
        }
    }
    shlex::bytes::split(&plain)
}

#[cfg(unix)]
fn os_string(bytes: Vec<u8>) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(bytes)
}

#[cfg(not(unix))]
fn os_string(bytes: Vec<u8>) -> OsString {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn splits_like_a_shell_whatever_the_line_ends() {
        let words = split("\u{feff}-o 'a b'\r\n\"-DX=1 + 2\"\r-c\n".as_bytes()).unwrap();
        assert_eq!(words, [&b"-o"[..], b"a b", b"-DX=1 + 2", b"-c"]);
        assert_eq!(split(b"'open"), None);
    }
}
