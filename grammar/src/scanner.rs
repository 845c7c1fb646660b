//! Cuts a file into tokens. White space, comments and lines that nobody wants are passed over without making any.

use memchr::{memchr, memchr_iter, memchr2, memchr3};
use seedance_source::{Names, Pos, Span};

use crate::lex::{spaces_len, word_len};
use crate::{Token, TokenFlags, TokenKind};

/// A cursor over text that has no line continuations.
#[derive(Clone)]
pub struct Scanner<'a> {
    text: &'a str,
    base: Pos,
    offset: usize,
    /// Where the current line starts, until its first token is taken.
    line_start: Option<usize>,
    /// The end of the last token.
    token_end: usize,
    unclosed_comment: Option<Span>,
}

impl<'a> Scanner<'a> {
    /// `base` is the position of the first byte of `text`.
    pub fn new(text: &'a str, base: Pos) -> Self {
        Self { text, base, offset: 0, line_start: Some(0), token_end: 0, unclosed_comment: None }
    }

    pub fn pos(&self) -> Pos {
        Pos(self.base.0 + self.offset as u32)
    }

    pub fn last_token_end(&self) -> Pos {
        Pos(self.base.0 + self.token_end as u32)
    }

    /// The `/*` that ran to the end of the text, if the scanner has passed one.
    pub fn unclosed_comment(&self) -> Option<Span> {
        self.unclosed_comment
    }

    /// The next token on any line, or [`TokenKind::End`].
    #[inline(always)]
    pub fn token(&mut self, names: &mut Names) -> Token {
        // Most tokens follow one space or none.
        let bytes = self.text.as_bytes();
        self.offset += usize::from(bytes.get(self.offset) == Some(&b' '));
        if !bytes.get(self.offset).is_some_and(|&byte| surely_starts_token(byte)) {
            self.peek();
        }
        self.take(names)
    }

    /// The next token, unless the line ends first.
    pub fn token_in_line(&mut self, names: &mut Names) -> Option<Token> {
        self.peek_in_line().filter(|&byte| byte != b'\n').map(|_| self.take(names))
    }

    /// The first byte of the next token on any line.
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            let byte = self.peek_in_line()?;
            if byte != b'\n' {
                return Some(byte);
            }
            self.offset += 1;
            self.line_start = Some(self.offset);
            self.offset += spaces_len(&self.text.as_bytes()[self.offset..]);
        }
    }

    /// The text between `open` and `close`, if that is what comes next on this line, and its span with them.
    pub fn delimited(&mut self, open: u8, close: u8) -> Option<(&'a str, Span)> {
        self.peek_in_line().filter(|&byte| byte == open)?;
        let (start, rest) = (self.pos(), &self.text[self.offset + 1..]);
        let len = memchr2(close, b'\n', rest.as_bytes()).filter(|&len| rest.as_bytes()[len] == close)?;
        self.offset += len + 2;
        Some((&rest[..len], Span::new(start, self.pos())))
    }

    /// Moves to the end of the line, which a block comment can put off, and returns what was passed over.
    pub fn skip_line(&mut self) -> &'a str {
        let (start, bytes) = (self.offset, self.text.as_bytes());
        loop {
            let rest = &bytes[self.offset..];
            self.offset += memchr3(b'\n', b'/', b'"', rest).unwrap_or(rest.len());
            if matches!(bytes.get(self.offset), None | Some(b'\n')) {
                return &self.text[start..self.offset];
            }
            if !self.skip_comment() && self.delimited(b'"', b'"').is_none() {
                self.offset += 1;
            }
        }
    }

    /// From the end of a line, moves past the name of the next directive. Returns that, and its span with the `#`.
    pub fn next_directive(&mut self) -> Option<(&'a str, Span)> {
        while self.peek()? != b'#' {
            self.skip_line();
        }
        let start = self.pos();
        self.line_start = None;
        // glslc takes `##else` in a skipped group for `#else`, and shaders rely on it.
        while self.peek_in_line() == Some(b'#') {
            self.offset += 1;
        }
        let rest = &self.text[self.offset..];
        let len = word_len(rest.as_bytes());
        self.offset += len;
        Some((&rest[..len], Span::new(start, self.pos())))
    }

    /// Passes over white space and comments within the line, and returns the byte after them.
    #[inline]
    pub fn peek_in_line(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.offset)? {
                byte if surely_starts_token(byte) => return Some(byte),
                b' ' | b'\t' | b'\r' | b'\x0b' | b'\x0c' => self.offset += 1,
                b'/' if self.skip_comment() => {}
                byte => return Some(byte),
            }
        }
    }

    #[inline(never)]
    fn skip_comment(&mut self) -> bool {
        let len = match &self.text.as_bytes()[self.offset..] {
            [b'/', b'/', rest @ ..] => memchr(b'\n', rest).unwrap_or(rest.len()),
            [b'/', b'*', rest @ ..] => match memchr_iter(b'/', rest).find(|&at| at > 0 && rest[at - 1] == b'*') {
                Some(slash) => slash + 1,
                None => {
                    self.unclosed_comment = Some(Span::new(self.pos(), Pos(self.pos().0 + 2)));
                    rest.len()
                }
            },
            _ => return false,
        };
        self.offset += 2 + len;
        true
    }

    #[inline(always)]
    fn take(&mut self, names: &mut Names) -> Token {
        let (start, offset) = (self.pos(), self.offset);
        let (kind, len) = TokenKind::lex(&self.text.as_bytes()[offset..]);
        let flags = if offset > self.token_end { TokenFlags::SPACED } else { TokenFlags::empty() };
        let indent = self.line_start.take().map_or(0, |line_start| (offset - line_start + 1).min(255) as u8);
        (self.offset, self.token_end) = (offset + len, offset + len);
        let name = if kind.has_text() { Some(names.intern_part(self.text, offset, len)) } else { None };
        Token { kind, flags, indent, name, span: Span::new(start, Pos(start.0 + len as u32)) }
    }
}

#[inline(always)]
fn surely_starts_token(byte: u8) -> bool {
    byte > b' ' && byte != b'/'
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub(crate) fn scan(text: &str, names: &mut Names) -> Vec<Token> {
        let mut scanner = Scanner::new(text, Pos(1));
        std::iter::repeat_with(|| scanner.token(names)).take_while(|token| token.kind != TokenKind::End).collect()
    }

    fn words(text: &str) -> String {
        let mut names = Names::default();
        let tokens = scan(text, &mut names);
        tokens.iter().map(|token| token.text(&names)).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn numbers_end_where_glsl_ends_them() {
        assert_eq!(words("1.e+3f+.5e-2 0xe+1 1e+x 1.0.xx 2u.x 1x"), "1.e+3f + .5e-2 0xe + 1 1e + x 1.0 . xx 2u . x 1x");
    }

    #[test]
    fn comments_separate_tokens() {
        assert_eq!(words("a/*/ * / **/b//c\n\x0c<<=+++/ \u{e9}"), "a b <<= ++ + / \u{e9}");
    }

    #[test]
    fn skipped_lines_hide_directives_in_comments_only() {
        let text = "a /*\n#no */ \"/*\"\n // #no\n /**/ #yes";
        let mut scanner = Scanner::new(text, Pos(0));
        assert_eq!(scanner.next_directive().unwrap().0, "yes");
    }
}
