//! From a file's bytes to the text that is lexed.
//!
//! Decoding keeps the byte offsets of UTF-8 and Latin-1 files. Line continuations are then cut out of a copy, so that
//! no later stage knows about them, and offsets into that copy are mapped back when something is reported.

use std::ops::Range;
use std::sync::OnceLock;

use memchr::memchr_iter;

/// Stands in for a byte that is not UTF-8. It is one byte long and belongs to no token.
pub const SUBSTITUTE: char = '\x1a';
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The name and contents of one file.
#[derive(Debug)]
pub struct SourceFile {
    name: String,
    text: String,
    /// `text` without what `cuts` lists, unless that is nothing.
    spliced: Option<String>,
    cuts: Vec<Cut>,
    line_starts: OnceLock<Vec<u32>>,
}

/// A place in the spliced text where something was cut out.
#[derive(Debug)]
struct Cut {
    at: u32,
    /// The bytes removed here and at all earlier cuts.
    removed: u32,
}

impl SourceFile {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        let text = replace_lone_returns(decode(bytes.into()));
        let (spliced, cuts) = splice(&text);
        Self { name: name.into(), text, spliced, cuts, line_starts: OnceLock::new() }
    }

    /// A file that is not GLSL, so that nothing is cut out of it.
    pub fn verbatim(name: impl Into<String>, bytes: &[u8]) -> Self {
        Self { spliced: None, cuts: Vec::new(), ..Self::new(name, bytes) }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The decoded contents, which the byte ranges of a [`Location`](crate::Location) index.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The contents without a byte order mark or line continuations, which positions index.
    pub fn spliced(&self) -> &str {
        self.spliced.as_deref().unwrap_or(&self.text)
    }

    /// The bytes of [`text`](Self::text) that `range` of the spliced text came from.
    pub(crate) fn unsplice(&self, range: Range<u32>) -> Range<usize> {
        let restore =
            |offset: u32, cuts: usize| (offset + self.cuts[..cuts].last().map_or(0, |cut| cut.removed)) as usize;
        let start = restore(range.start, self.cuts.partition_point(|cut| cut.at <= range.start));
        let end = restore(range.end, self.cuts.partition_point(|cut| cut.at < range.end));
        start..end.max(start)
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let later = memchr_iter(b'\n', self.text.as_bytes()).map(|newline| newline as u32 + 1);
            std::iter::once(content_start(&self.text) as u32).chain(later).collect()
        })
    }

    /// The line, counted from 0, that holds byte `offset`.
    pub fn line_index(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start as usize <= offset).saturating_sub(1)
    }

    /// The bytes of a line, without its terminator.
    pub(crate) fn line_range(&self, index: usize) -> Range<usize> {
        let starts = self.line_starts();
        let start = starts[index] as usize;
        let end = starts.get(index + 1).map_or(self.text.len(), |&next| next as usize);
        start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len()
    }

    /// The column of byte `offset`, in characters from 1.
    pub(crate) fn column(&self, offset: usize) -> u32 {
        let start = self.line_starts()[self.line_index(offset)] as usize;
        self.text.get(start..offset).map_or(0, |before| before.chars().count() as u32) + 1
    }
}

fn content_start(text: &str) -> usize {
    if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 }
}

fn decode(bytes: Vec<u8>) -> String {
    match bytes[..] {
        [0xff, 0xfe, ..] | [1..0x80, 0, 1..0x80, 0, ..] => decode_utf16(&bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..0x80, 0, 1..0x80, ..] => decode_utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes).unwrap_or_else(|invalid| substitute_invalid(invalid.into_bytes())),
    }
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
    char::decode_utf16(units).map(|decoded| decoded.unwrap_or(SUBSTITUTE)).collect()
}

fn substitute_invalid(mut bytes: Vec<u8>) -> String {
    // In GBK, Big5 and Shift JIS, a character's second byte can be that of `\`. At the end of a `//` comment it would
    // make the next line part of the comment.
    for at in 1..bytes.len() {
        if matches!(bytes[at - 1..], [0x80..=0xff, b'\\', b'\r' | b'\n', ..]) {
            bytes[at] = SUBSTITUTE as u8;
        }
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| SUBSTITUTE));
    }
    text
}

/// Makes every line end in `\n`, so that `\r` is mere white space.
fn replace_lone_returns(mut text: String) -> String {
    let is_lone = |&at: &usize| text.as_bytes().get(at + 1) != Some(&b'\n');
    for lone in Vec::from_iter(memchr_iter(b'\r', text.as_bytes()).filter(is_lone)) {
        text.replace_range(lone..=lone, "\n");
    }
    text
}

fn splice(text: &str) -> (Option<String>, Vec<Cut>) {
    let continuations = memchr_iter(b'\\', text.as_bytes()).filter_map(|at| match text.as_bytes()[at + 1..] {
        [b'\n', ..] => Some(at..at + 2),
        [b'\r', b'\n', ..] => Some(at..at + 3),
        _ => None,
    });
    let mark = Some(0..content_start(text)).filter(|mark| !mark.is_empty());
    let (mut spliced, mut cuts, mut copied) = (String::new(), Vec::new(), 0);
    for cut in mark.into_iter().chain(continuations) {
        spliced.reserve(text.len() - copied);
        spliced.push_str(&text[copied..cut.start]);
        copied = cut.end;
        cuts.push(Cut { at: spliced.len() as u32, removed: (copied - spliced.len()) as u32 });
    }
    ((!cuts.is_empty()).then(|| spliced + &text[copied..]), cuts)
}

#[cfg(test)]
mod tests {
    use super::SourceFile;

    #[test]
    fn continuations_are_cut_out_and_mapped_back() {
        let file = SourceFile::new("a", b"\xef\xbb\xbfab\\\r\ncd\\\n e");
        assert_eq!(file.spliced(), "abcd e");
        assert_eq!(&file.text()[file.unsplice(0..4)], "ab\\\r\ncd");
        assert_eq!(&file.text()[file.unsplice(5..6)], "e");
        assert_eq!(file.column(file.unsplice(0..1).start), 1);
    }

    #[test]
    fn latin_1_and_lone_returns_keep_their_offsets() {
        assert_eq!(SourceFile::new("a", b"//\xe9\ra\r\nb").text(), "//\x1a\na\r\nb");
    }

    #[test]
    fn utf_16_is_decoded() {
        assert_eq!(SourceFile::new("a", b"\xff\xfea\0\xe9\0").spliced(), "a\u{e9}");
        assert_eq!(SourceFile::new("a", b"\0a\0b").spliced(), "ab");
    }
}
