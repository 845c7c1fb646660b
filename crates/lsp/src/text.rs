//! A text, and the ways between its bytes and the client's positions.

use std::ops::Range as Bytes;
use std::sync::{Arc, OnceLock};

use crate::protocol::{Change, Position, Range};

/// What a position counts along a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

pub(crate) struct Text {
    pub(crate) string: Arc<str>,
    encoding: Encoding,
    /// Where the client's text starts. It does not see the byte order mark of a file that it has not opened.
    start: usize,
    line_starts: OnceLock<Vec<usize>>,
}

impl Text {
    pub(crate) fn new(string: Arc<str>, encoding: Encoding) -> Self {
        Self { string, encoding, start: 0, line_starts: OnceLock::new() }
    }

    pub(crate) fn of_file(string: &str, encoding: Encoding) -> Self {
        Self {
            start: string.len() - string.strip_prefix('\u{feff}').unwrap_or(string).len(),
            ..Self::new(string.into(), encoding)
        }
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let bytes = self.string.as_bytes();
            let ends_line =
                |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
            std::iter::once(self.start).chain((0..bytes.len()).filter(ends_line).map(|at| at + 1)).collect()
        })
    }

    fn width(&self, character: char) -> u32 {
        (if self.encoding == Encoding::Utf8 { character.len_utf8() } else { character.len_utf16() }) as u32
    }

    /// The bytes of a line, without its terminator. A line past the last is empty.
    pub(crate) fn line(&self, line: u32) -> Bytes<usize> {
        let start_of = |line| self.line_starts().get(line).copied().unwrap_or(self.string.len());
        let start = start_of(line as usize);
        start..start + self.string[start..start_of(line as usize + 1)].trim_end_matches(['\r', '\n']).len()
    }

    /// A position past the end of its line means the end, and one inside a character means its start.
    pub(crate) fn offset(&self, position: Position) -> usize {
        let (line, mut left) = (self.line(position.line), position.character);
        let mut characters = self.string[line.clone()].char_indices();
        let found = characters
            .find(|&(_, character)| left.checked_sub(self.width(character)).map(|rest| left = rest).is_none());
        found.map_or(line.end, |(at, _)| line.start + at)
    }

    pub(crate) fn position(&self, offset: usize) -> Position {
        let line = self.line_starts().partition_point(|&start| start <= offset).saturating_sub(1);
        let start = self.line_starts()[line];
        let before = self.string[start..].char_indices().take_while(|&(at, _)| start + at < offset);
        Position { line: line as u32, character: before.map(|(_, character)| self.width(character)).sum() }
    }

    pub(crate) fn range(&self, bytes: &Bytes<usize>) -> Range {
        Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    pub(crate) fn apply(&mut self, change: &Change) {
        let string = match change.range {
            Some(range) => {
                let (start, end) = (self.offset(range.start), self.offset(range.end));
                [&self.string[..start.min(end)], &change.text, &self.string[start.max(end)..]].concat().into()
            }
            None => change.text.as_str().into(),
        };
        *self = Self::new(string, self.encoding);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_in_the_agreed_units_after_any_line_end() {
        for (encoding, character) in [(Encoding::Utf8, 6), (Encoding::Utf16, 3)] {
            let text = Text::new("a\r\nb\rc\né🙂x\r\n".into(), encoding);
            let (at, position) = (text.string.find('x').unwrap(), Position { line: 3, character });
            assert_eq!((text.position(at), text.offset(position)), (position, at));
            assert_eq!(text.offset(Position { line: 3, character: character - 1 }), at - 4);
            assert_eq!(text.offset(Position { line: 0, character: 9 }), 1);
            assert_eq!(text.offset(Position { line: 9, character: 0 }), text.string.len());
        }
    }
}
