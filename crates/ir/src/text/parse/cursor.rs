//! Splits the text into tokens, and steps through them.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    pub message: String,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.line, self.column, self.message)
    }
}

impl std::error::Error for ParseError {}

pub(super) type Parsed<T> = Result<T, ParseError>;

/// A word, a quoted name, a symbol with its sigil, or punctuation. It is empty at the end of the text.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    pub(super) starts_line: bool,
    offset: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    source: &'a str,
    pub(super) next: Token<'a>,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(source: &'a str) -> Self {
        Self { source, next: token_from(source, 0) }
    }

    pub(super) fn take(&mut self) -> Token<'a> {
        let following = token_from(self.source, self.next.offset + self.next.text.len());
        std::mem::replace(&mut self.next, following)
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.next.text == text;
        if found {
            self.take();
        }
        found
    }

    pub(super) fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(self.next, &format!("`{text}`"))) }
    }

    /// What `read` makes of the next token, which should be `what`.
    pub(super) fn read<T>(&mut self, what: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Parsed<T> {
        let token = self.take();
        read(token.text).ok_or_else(|| self.expected(token, what))
    }

    pub(super) fn number<T: FromStr>(&mut self) -> Parsed<T> {
        self.read("a number", |word| word.parse().ok())
    }

    /// Steps over the `=` that follows a key.
    pub(super) fn assigned(&mut self) -> Parsed<&mut Self> {
        self.expect("=")?;
        Ok(self)
    }

    pub(super) fn expected(&self, found: Token<'_>, what: &str) -> ParseError {
        match found.text {
            "" => self.error(found, format!("expected {what}, found the end of the text")),
            text => self.error(found, format!("expected {what}, found `{text}`")),
        }
    }

    pub(super) fn error(&self, token: Token<'_>, message: String) -> ParseError {
        let before = &self.source[..token.offset];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        ParseError { line: before.matches('\n').count() + 1, column: before[line_start..].chars().count() + 1, message }
    }
}

fn token_from(source: &str, start: usize) -> Token<'_> {
    let mut rest = source[start..].trim_start();
    while rest.starts_with("//") {
        rest = rest.trim_start_matches(|c| c != '\n').trim_start();
    }
    let offset = source.len() - rest.len();
    Token { text: &rest[..token_length(rest)], starts_line: source[start..offset].contains('\n'), offset }
}

fn token_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut length = match bytes {
        [b'-', b'>', ..] => return 2,
        [b'%' | b'@' | b'!' | b'$' | b'-', ..] => 1,
        _ => 0,
    };
    if bytes.get(length) == Some(&b'"') {
        length += text[length + 1..].find('"').map_or(1, |inside| inside + 2);
    }
    let is_number = text.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    while let Some(&byte) = bytes.get(length) {
        let signs_exponent = is_number && matches!(byte, b'-' | b'+') && bytes[length - 1] == b'e';
        if !(byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.') || signs_exponent) {
            break;
        }
        length += 1;
    }
    length.max(text.chars().next().map_or(0, char::len_utf8))
}
