//! Between URIs and paths.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use seedance::editor::normalize;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

fn starts_with_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

/// A document that is no file, such as `untitled:1`, gets a path that no file has.
pub(crate) fn to_path(uri: &str) -> PathBuf {
    normalize(Path::new(&decode(uri, cfg!(windows))))
}

pub(crate) fn from_path(path: &Path) -> String {
    encode(&path.to_string_lossy(), cfg!(windows))
}

fn decode(uri: &str, is_windows: bool) -> String {
    let Some((_, rest)) = uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file")) else {
        return uri.to_owned();
    };
    let rest = percent_decode_str(rest).decode_utf8_lossy();
    let (host, path) =
        rest.strip_prefix("//").map_or(("", &*rest), |rest| rest.split_at(rest.find('/').unwrap_or(rest.len())));
    match path.strip_prefix('/') {
        _ if !matches!(host, "" | "localhost") => format!("//{host}{path}"),
        // Clients differ on the case of the drive.
        Some(path) if is_windows && starts_with_drive(path) => path[..1].to_ascii_uppercase() + &path[1..],
        _ => path.to_owned(),
    }
}

fn encode(path: &str, is_windows: bool) -> String {
    let path = if is_windows { path.replace('\\', "/") } else { path.to_owned() };
    let start = match &path {
        path if path.starts_with("//") => "file:",
        path if is_windows && starts_with_drive(path) => "file:///",
        _ => "file://",
    };
    format!("{start}{}", utf8_percent_encode(&path, ESCAPED))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_go_and_come_back() {
        let uri = "file:///a%20b/caf%C3%A9%23.frag";
        assert_eq!(decode(uri, false), "/a b/café#.frag");
        assert_eq!(encode("/a b/café#.frag", false), uri);
        assert_eq!([decode("file:/a", false), decode("FILE://localhost/a", false)], ["/a"; 2]);
        assert_eq!(decode("untitled:1", false), "untitled:1");
    }

    #[test]
    fn windows_has_drives_and_shares() {
        assert_eq!([decode("file:///c%3A/a/b.frag", true), decode("file:///C:/a/b.frag", true)], ["C:/a/b.frag"; 2]);
        assert_eq!(encode(r"C:\a\b.frag", true), "file:///C%3A/a/b.frag");
        assert_eq!(decode("file://server/share/a", true), "//server/share/a");
        assert_eq!(encode(r"\\server\share\a", true), "file://server/share/a");
    }
}
