//! Tells the angle brackets of `coopmat<…>` from comparisons. As in C++, a `>` among the arguments needs parentheses.

use seedance_source::Names;

use super::lexeme::Terminal;
use crate::{Dialect, GenericType, Token, TokenKind};

pub(super) fn mark(tokens: &[Token], terminals: &mut [Terminal], dialect: &Dialect, names: &Names) {
    let mut next = 1;
    while let Some(offset) = tokens.get(next..).and_then(|rest| rest.iter().position(|it| it.kind == TokenKind::Lt)) {
        let at = next + offset;
        next = at
            + if opens(&tokens[at - 1..], dialect, names) { mark_pair(&tokens[at..], &mut terminals[at..]) } else { 1 };
    }
}

/// Whether `tokens`, of which the second is a `<`, start a type.
fn opens(tokens: &[Token], dialect: &Dialect, names: &Names) -> bool {
    let word = |index: usize| tokens.get(index)?.identifier().map(|name| &names[name]);
    // Without its extension the word may name a variable, but nothing is compared with a type. Reading on as if
    // the extension were there lets checking say which line is missing.
    let is_scalar = |word: &str| matches!(word, "float" | "int" | "uint" | "float16_t" | "float32_t" | "int8_t");
    word(0).and_then(GenericType::from_name).is_some_and(|ty| dialect.has(ty.since()) || word(2).is_some_and(is_scalar))
}

/// Marks the `<` that `tokens` start with, and its `>` if it has one. Returns how many tokens that read.
fn mark_pair(tokens: &[Token], terminals: &mut [Terminal]) -> usize {
    terminals[0] = Terminal::LeftAngle;
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().skip(1) {
        match token.kind {
            TokenKind::LeftParen | TokenKind::LeftBracket => depth += 1,
            TokenKind::RightParen | TokenKind::RightBracket => depth -= 1,
            TokenKind::Semicolon | TokenKind::LeftBrace => return index,
            TokenKind::Gt if depth == 0 => {
                terminals[index] = Terminal::RightAngle;
                return index;
            }
            _ => {}
        }
    }
    tokens.len()
}
