//! The wording of syntax errors.

use seedance_source::{Diagnostic, LookAlike, Names, SUBSTITUTE, Span};

use super::context::Context;
use super::lexeme::Terminal as T;
use crate::codes::*;
use crate::{TokenFlags, TokenKind};

pub(super) struct Messages<'a> {
    pub(super) context: &'a Context<'a>,
    pub(super) names: &'a Names,
}

impl Messages<'_> {
    /// The span of a lexeme, or the end of the last one.
    pub(super) fn span(&self, index: usize) -> Span {
        let lexemes = self.context.lexemes;
        let end = || lexemes.last().map_or(Span::NONE, |last| last.token.span.after());
        lexemes.get(index).map_or_else(end, |lexeme| lexeme.token.span)
    }

    pub(super) fn text(&self, index: usize) -> &str {
        self.context.lexemes.get(index).map_or("", |lexeme| lexeme.token.text(self.names))
    }

    fn found(&self, index: usize) -> String {
        match self.context.lexemes.get(index) {
            None => "the end of the file".to_owned(),
            Some(lexeme) if lexeme.token.kind == TokenKind::String => "a string".to_owned(),
            Some(lexeme) if lexeme.token.kind == TokenKind::Identifier && lexeme.terminal != T::Name => {
                format!("the keyword `{}`", self.text(index))
            }
            Some(_) => format!("`{}`", self.text(index)),
        }
    }

    /// `symbol` is missing before the lexeme at `index`.
    pub(super) fn missing(&self, symbol: &str, index: usize) -> Diagnostic {
        let code = if symbol == ";" { &MISSING_SEMICOLON } else { &UNBALANCED_BRACKET };
        let previous = self.context.lexemes[index - 1].token;
        let error = code.at(previous.span.after(), format!("expected `{symbol}`, found {}", self.found(index)));
        let error = error.label(format!("expected `{symbol}`"));
        if previous.flags.contains(TokenFlags::ARGUMENT) {
            return error;
        }
        error.fix(format!("add `{symbol}`"), previous.span.after(), symbol)
    }

    pub(super) fn unclosed_brace(&self, opener: usize, end: usize) -> Diagnostic {
        let error = UNBALANCED_BRACKET.at(self.span(opener), "this `{` is never closed").label("unclosed");
        error.also(self.span(end - 1).after(), "its `}` probably belongs here")
    }

    pub(super) fn spare_closer(&self, index: usize) -> Diagnostic {
        UNBALANCED_BRACKET.at(self.span(index), format!("unexpected `{}`", self.text(index))).label("closes nothing")
    }

    pub(super) fn keyword_as_name(&self, index: usize) -> Diagnostic {
        let error = RESERVED_WORD.at(self.span(index), format!("expected a name, found {}", self.found(index)));
        error.help("choose another name")
    }

    /// What to say when no small edit explains the error.
    pub(super) fn unexpected(&self, expected: &[String]) -> Diagnostic {
        let (context, at) = (self.context, self.context.at);
        if context.lexemes.get(at).is_some_and(|lexeme| lexeme.token.kind == TokenKind::Unknown) {
            return self.invalid_character();
        }
        let found = self.found(at);
        let Some(expected) = self.describe(expected) else {
            let error = UNEXPECTED_TOKEN.at(self.span(at), format!("expected an operator or `;`, found {found}"));
            return self.with_cast_help(error);
        };
        let error = UNEXPECTED_TOKEN.at(self.span(at), format!("expected {expected}, found {found}"));
        self.with_cast_help(error.label(format!("expected {expected}")))
    }

    fn with_cast_help(&self, error: Diagnostic) -> Diagnostic {
        let (context, at) = (self.context, self.context.at);
        let after_name_in_parentheses = at >= 4
            && [T::LeftParen, T::Name, T::RightParen].iter().zip(at - 3..).all(|(&t, index)| context.is(index, t));
        if after_name_in_parentheses
            && !context.follows(at - 3, T::Name)
            && matches!(context.terminal(at), Some(T::Name | T::Number))
        {
            return error.help(format!("GLSL has no casts: convert with `{}(value)`", self.text(at - 2)));
        }
        error
    }

    fn invalid_character(&self) -> Diagnostic {
        let (text, span) = (self.text(self.context.at), self.span(self.context.at));
        if let Some(look_alike) = LookAlike::at_start_of(text) {
            return look_alike.error(&INVALID_CHARACTER, span);
        }
        let message = match text.chars().next().unwrap_or_default() {
            '"' => "this string is not closed".to_owned(),
            SUBSTITUTE => "invalid character: the text is not UTF-8 here".to_owned(),
            character if character.is_ascii_graphic() => format!("invalid character `{character}`"),
            character => format!("invalid character `{}` (U+{:04X})", character.escape_debug(), character as u32),
        };
        INVALID_CHARACTER.at(span, message)
    }

    /// Sums up the terminals that the parser would have taken.
    fn describe(&self, expected: &[String]) -> Option<String> {
        let has = |terminal: &str| expected.iter().any(|quoted| quoted.trim_matches('"') == terminal);
        let whole = [
            ("while", "if", "a statement"),
            ("bad signature", "name", "a declaration"),
            ("bad statement", "name", "a member"),
            ("number", "name", "an expression"),
            ("struct", "name", "a type"),
        ];
        if let Some((_, _, construct)) = whole.iter().find(|(first, second, _)| has(first) && has(second)) {
            return Some((*construct).to_owned());
        }
        let in_expression = has("binary operator");
        let symbols: &[&str] = if in_expression {
            &[",", ":", ")", "]", "}", ";"]
        } else {
            &["(", "[", "{", "=", ",", ":", ")", "]", "}", ";", "while"]
        };
        let classes = [
            (in_expression, "an operator"),
            (has("name") && !in_expression, "a name"),
            (has("precision qualifier"), "`lowp`, `mediump` or `highp`"),
        ];
        let mut choices: Vec<_> =
            classes.iter().filter(|(applies, _)| *applies).map(|(_, class)| (*class).to_owned()).collect();
        choices.extend(symbols.iter().filter(|symbol| has(symbol)).map(|symbol| format!("`{symbol}`")));
        let last = choices.pop()?;
        Some(if choices.is_empty() { last } else { format!("{} or {last}", choices.join(", ")) })
    }
}
