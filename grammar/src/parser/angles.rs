//! Tells the angle brackets of `coopmat<…>` from comparisons. As in C++, a `>` among the arguments needs parentheses.

use seedance_source::Names;

use super::lexeme::{Lexeme, Terminal};
use crate::{Dialect, GenericType, TokenKind};

pub(super) fn mark(lexemes: &mut [Lexeme], dialect: &Dialect, names: &Names) {
    let mut next = 1;
    while next < lexemes.len() {
        let is_opening = lexemes[next].token.kind == TokenKind::Lt && opens(&lexemes[next - 1..], dialect, names);
        next += if is_opening { mark_pair(&mut lexemes[next..]) } else { 1 };
    }
}

/// Whether `lexemes`, of which the second is a `<`, start a type.
fn opens(lexemes: &[Lexeme], dialect: &Dialect, names: &Names) -> bool {
    let word = |index: usize| lexemes.get(index)?.token.identifier().map(|name| &names[name]);
    // Without its extension the word may name a variable, but nothing is compared with a type. Reading on as if
    // the extension were there lets checking say which line is missing.
    let is_scalar = |word: &str| matches!(word, "float" | "int" | "uint" | "float16_t" | "float32_t" | "int8_t");
    word(0).and_then(GenericType::from_name).is_some_and(|ty| dialect.has(ty.since()) || word(2).is_some_and(is_scalar))
}

/// Marks the `<` that `lexemes` start with, and its `>` if it has one. Returns how many lexemes that read.
fn mark_pair(lexemes: &mut [Lexeme]) -> usize {
    lexemes[0].terminal = Terminal::LeftAngle;
    let mut depth = 0;
    for (index, lexeme) in lexemes.iter_mut().enumerate().skip(1) {
        match lexeme.token.kind {
            TokenKind::LeftParen | TokenKind::LeftBracket => depth += 1,
            TokenKind::RightParen | TokenKind::RightBracket => depth -= 1,
            TokenKind::Semicolon | TokenKind::LeftBrace => return index,
            TokenKind::Gt if depth == 0 => {
                lexeme.terminal = Terminal::RightAngle;
                return index;
            }
            _ => {}
        }
    }
    lexemes.len()
}
