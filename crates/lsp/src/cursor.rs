//! What the tokens before the cursor say. They need not parse, and seldom do while the user types.

use std::ops::Range;

use seedance_grammar::{Scanner, TokenKind};
use seedance_source::{Names, Pos};

#[derive(Clone)]
pub(crate) struct Word<'t> {
    pub(crate) kind: TokenKind,
    pub(crate) text: &'t str,
    pub(crate) bytes: Range<usize>,
}

/// Every token of `text`, in directives and skipped groups too.
pub(crate) fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    let (mut scanner, mut names) = (Scanner::new(text, Pos(0)), Names::default());
    std::iter::from_fn(move || {
        let token = Some(scanner.token(&mut names)).filter(|token| token.kind != TokenKind::End)?;
        let bytes = token.span.start.0 as usize..token.span.end.0 as usize;
        Some(Word { kind: token.kind, text: text.get(bytes.clone()).unwrap_or_default(), bytes })
    })
}

/// The identifier that `offset` is in or at the end of.
pub(crate) fn identifier_at(text: &str, offset: usize) -> Option<Word<'_>> {
    let mut near = words(text).take_while(|word| word.bytes.start <= offset);
    near.find(|word| word.kind == TokenKind::Identifier && offset <= word.bytes.end)
}

pub(crate) struct Cursor<'t> {
    /// The tokens before the word that is being typed.
    pub(crate) before: Vec<Word<'t>>,
    /// The line up to the cursor.
    pub(crate) line: &'t str,
    pub(crate) is_in_comment: bool,
}

impl<'t> Cursor<'t> {
    pub(crate) fn new(text: &'t str, offset: usize) -> Self {
        let text = &text[..offset];
        let mut before: Vec<_> = words(text).collect();
        // A name would be a token here, unless it were in a comment.
        let gap = text[before.last().map_or(0, |word| word.bytes.end)..].to_owned() + " a";
        let is_in_comment = words(&gap).next().is_none();
        before.pop_if(|word| word.kind == TokenKind::Identifier && word.bytes.end == offset);
        Self { before, line: text.rsplit(['\n', '\r']).next().unwrap_or(text), is_in_comment }
    }

    /// The name before the bracket that the cursor is in, and how many commas lie between.
    pub(crate) fn call(&self) -> Option<(&Word<'t>, usize)> {
        let (mut rest, mut commas) = (&self.before[..], 0);
        loop {
            let (last, earlier) = rest.split_last()?;
            rest = match (last.text, earlier.last()) {
                (")" | "]", _) => before_opening(rest)?,
                ("(", Some(name)) if name.kind == TokenKind::Identifier => return Some((name, commas)),
                (";" | "{" | "}", _) => return None,
                (text, _) => {
                    commas = if matches!(text, "(" | "[") { 0 } else { commas + usize::from(text == ",") };
                    earlier
                }
            };
        }
    }
}

/// The words before the bracket that the last of `words` closes.
pub(crate) fn before_opening<'w, 't>(words: &'w [Word<'t>]) -> Option<&'w [Word<'t>]> {
    let mut depth = 0;
    let opening = words.iter().rposition(|word| {
        depth += i32::from(matches!(word.text, ")" | "]")) - i32::from(matches!(word.text, "(" | "["));
        depth == 0
    });
    Some(&words[..opening?])
}
