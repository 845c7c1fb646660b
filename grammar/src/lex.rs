//! Where a token ends.
//!
//! Words and digits are measured eight bytes at a time, so that their length costs no branch. Punctuators grow a byte at a
//! time through a table that rustc fills in.

use crate::TokenKind;

impl TokenKind {
    /// The kind of the token that `text` starts with, and its length.
    #[inline(always)]
    pub fn lex(text: &[u8]) -> (TokenKind, usize) {
        match text.first().map(|&byte| FIRST[usize::from(byte)]) {
            Some(Self::Identifier) => (Self::Identifier, word_len(text)),
            Some(Self::Number) => (Self::Number, number_len(text)),
            Some(Self::Dot) if text.get(1).is_some_and(u8::is_ascii_digit) => (Self::Number, number_len(text)),
            Some(Self::Unknown) | None => rare(text),
            Some(kind) => punctuator(kind, text),
        }
    }
}

const ONES: u64 = u64::MAX / 0xff;
const TOP_BITS: u64 = ONES * 0x80;

/// Sets the top bit of each byte that lies between two ASCII characters. The other bits mean nothing.
#[inline(always)]
fn between(bytes: u64, first: u8, last: u8) -> u64 {
    let ascii = bytes & !TOP_BITS;
    (ascii + ONES * u64::from(0x80 - first)) & !(ascii + ONES * u64::from(0x7f - last)) & !bytes
}

/// How many bytes at the start of `text` get their top bit from `mark`, which must not mark a zero.
#[inline(always)]
fn run_len(text: &[u8], mark: impl Fn(u64) -> u64) -> usize {
    let marked = |bytes: u64| (!mark(bytes) & TOP_BITS).trailing_zeros() as usize / 8;
    let (mut rest, mut len) = (text, 0);
    while let Some((&bytes, after)) = rest.split_first_chunk() {
        match marked(u64::from_le_bytes(bytes)) {
            8 => (rest, len) = (after, len + 8),
            fewer => return len + fewer,
        }
    }
    len + marked(padded(rest))
}

#[cold]
fn padded(last_bytes: &[u8]) -> u64 {
    last_bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
}

#[inline(always)]
pub(crate) fn word_len(text: &[u8]) -> usize {
    const LOWER_CASE: u64 = ONES * 0x20;
    run_len(text, |it| between(it | LOWER_CASE, b'a', b'z') | between(it, b'0', b'9') | between(it, b'_', b'_'))
}

#[inline(always)]
pub(crate) fn digits_len(text: &[u8]) -> usize {
    run_len(text, |bytes| between(bytes, b'0', b'9'))
}

#[inline(always)]
pub(crate) fn spaces_len(text: &[u8]) -> usize {
    run_len(text, |bytes| between(bytes, b' ', b' ') | between(bytes, b'\t', b'\t'))
}

/// Takes in any letters that follow, so that `1x` is one bad number.
fn number_len(text: &[u8]) -> usize {
    let mut len = digits_len(text);
    if let [b'.', fraction @ ..] = &text[len..] {
        len += 1 + digits_len(fraction);
    }
    match &text[len..] {
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', rest @ ..] => len + 3 + word_len(rest),
        rest @ [b'A'..=b'Z' | b'a'..=b'z' | b'_', ..] => len + word_len(rest),
        _ => len,
    }
}

/// What a punctuator becomes with one more character. Those of one character grow out of [`TokenKind::End`].
static LONGER: [[Option<TokenKind>; 128]; TokenKind::ALL.len()] = {
    const fn fill(table: &mut [[Option<TokenKind>; 128]], kind: TokenKind, len: usize) {
        let symbol = kind.symbol().as_bytes();
        if symbol.len() == len {
            let (mut shorter, mut at) = (TokenKind::End, 0);
            while at + 1 < len {
                shorter = table[shorter as usize][symbol[at] as usize].expect("each start of one is a punctuator");
                at += 1;
            }
            table[shorter as usize][symbol[at] as usize] = Some(kind);
        }
    }
    const MOST_CHARACTERS: usize = 3;
    let (mut table, mut step) = ([[None; 128]; TokenKind::ALL.len()], 0);
    while step < MOST_CHARACTERS * table.len() {
        let (kind, len) = (TokenKind::ALL[step % table.len()], 1 + step / table.len());
        fill(&mut table, kind, len);
        step += 1;
    }
    table
};

/// The kind of token that each byte is on its own.
static FIRST: [TokenKind; 256] = {
    let (mut table, mut byte) = ([TokenKind::Unknown; 256], 0u8);
    while byte.is_ascii() {
        table[byte as usize] = match (byte, LONGER[TokenKind::End as usize][byte as usize]) {
            (b'A'..=b'Z' | b'a'..=b'z' | b'_', _) => TokenKind::Identifier,
            (b'0'..=b'9', _) => TokenKind::Number,
            (_, Some(punctuator)) => punctuator,
            (_, None) => TokenKind::Unknown,
        };
        byte += 1;
    }
    table
};

/// The longest punctuator that starts with `kind`, the first character of `text`.
#[inline(always)]
fn punctuator(mut kind: TokenKind, text: &[u8]) -> (TokenKind, usize) {
    let mut len = 1;
    while let Some(longer) = text.get(len).and_then(|&next| *LONGER[kind as usize].get(usize::from(next))?) {
        (kind, len) = (longer, len + 1);
    }
    (kind, len)
}

/// A string that is not closed is one error, whatever it holds. Anything else that is unknown is a character long.
#[cold]
fn rare(text: &[u8]) -> (TokenKind, usize) {
    let until = |is_end: fn(u8) -> bool| text[1..].iter().take_while(|&&byte| !is_end(byte)).count() + 1;
    match text {
        [] => (TokenKind::End, 0),
        [b'"', ..] => match string_len(text) {
            Some(len) => (TokenKind::String, len),
            None => (TokenKind::Unknown, until(|byte| matches!(byte, b'\r' | b'\n'))),
        },
        _ => (TokenKind::Unknown, until(|byte| !matches!(byte, 0x80..0xc0))),
    }
}

fn string_len(text: &[u8]) -> Option<usize> {
    let mut len = 1;
    loop {
        match text[len..] {
            [b'"', ..] => return Some(len + 1),
            [] | [b'\n', ..] | [b'\\', b'\n', ..] | [b'\\'] => return None,
            [b'\\', ..] => len += 2,
            _ => len += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_ends_at_the_first_other_byte_wherever_that_is() {
        for (len, byte) in (0..20).flat_map(|len| (0..=u8::MAX).map(move |byte| (len, byte))) {
            let after = |filler| [vec![filler; len], vec![byte]].concat();
            assert_eq!(word_len(&after(b'z')), len + usize::from(byte.is_ascii_alphanumeric() || byte == b'_'));
            assert_eq!(digits_len(&after(b'9')), len + usize::from(byte.is_ascii_digit()));
            assert_eq!(spaces_len(&after(b' ')), len + usize::from(matches!(byte, b' ' | b'\t')));
        }
    }

    #[test]
    fn every_punctuator_is_read_whole() {
        for &kind in TokenKind::ALL.iter().filter(|kind| !kind.symbol().is_empty()) {
            for after in ["", "a", " =", "\u{e9}"] {
                assert_eq!(TokenKind::lex([kind.symbol(), after].concat().as_bytes()), (kind, kind.symbol().len()));
            }
        }
    }

    #[test]
    fn strings_and_strays() {
        for (text, kind, len) in [
            (r#""a\"b" c"#, TokenKind::String, 6),
            (r#""\\" c"#, TokenKind::String, 4),
            ("\"a b\r\n\"", TokenKind::Unknown, 4),
            ("\"a\\", TokenKind::Unknown, 3),
            ("\u{20ac}\u{20ac}", TokenKind::Unknown, 3),
            ("@@", TokenKind::Unknown, 1),
        ] {
            assert_eq!(TokenKind::lex(text.as_bytes()), (kind, len), "{text}");
        }
    }
}
