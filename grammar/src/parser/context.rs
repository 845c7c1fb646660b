//! Where an error is, in terms of brackets and statements. All that comes before the error is known to be valid.

use std::ops::Range;

use super::lexeme::{Lexeme, Terminal as T};
use crate::TokenKind;

pub(super) struct Context<'a> {
    pub(super) lexemes: &'a [Lexeme],
    /// Where the parser stopped.
    pub(super) at: usize,
    /// The start of the top-level declaration.
    pub(super) item: usize,
    /// The start of the innermost statement, member or declaration.
    pub(super) statement: usize,
    /// The brackets that are open, outermost first.
    pub(super) open: Vec<usize>,
    /// The last complete function definition.
    pub(super) last_function: Option<Range<usize>>,
}

impl<'a> Context<'a> {
    /// Reads from `start`, which begins a top-level declaration, up to `at`.
    pub(super) fn new(lexemes: &'a [Lexeme], start: usize, at: usize) -> Self {
        let mut this = Self { lexemes, at, item: start, statement: start, open: Vec::new(), last_function: None };
        // For each open bracket, the statement that it is part of.
        let mut statements = Vec::new();
        for (index, lexeme) in lexemes[..at].iter().enumerate().skip(start) {
            let ends_statement = match lexeme.terminal {
                T::LeftParen | T::LeftBracket | T::LeftBrace => {
                    let is_list =
                        this.is(index, T::LeftBrace) && !this.in_expression() && !this.follows(index, T::Assign);
                    this.open.push(index);
                    statements.push(this.statement);
                    is_list
                }
                T::RightParen | T::RightBracket | T::RightBrace => {
                    let (Some(opener), Some(statement)) = (this.open.pop(), statements.pop()) else { continue };
                    this.statement = statement;
                    let ends_header = opener == statement + 1 && this.is_header(statement);
                    let ends_block = this.is(opener, T::LeftBrace) && this.is_body(opener, statement);
                    if ends_block && this.open.is_empty() {
                        this.last_function = Some(this.item..index + 1);
                    }
                    ends_header || ends_block
                }
                T::Semicolon | T::Else | T::Do | T::BadStatement => !this.in_brackets(),
                T::Colon => this.is(this.statement, T::Case) || this.is(this.statement, T::Default),
                _ => false,
            };
            if ends_statement {
                this.statement = index + 1;
                if this.open.is_empty() {
                    this.item = index + 1;
                }
            }
        }
        this
    }

    pub(super) fn terminal(&self, index: usize) -> Option<T> {
        self.lexemes.get(index).map(|lexeme| lexeme.terminal)
    }

    pub(super) fn is(&self, index: usize, terminal: T) -> bool {
        self.terminal(index) == Some(terminal)
    }

    pub(super) fn follows(&self, index: usize, terminal: T) -> bool {
        index > 0 && self.is(index - 1, terminal)
    }

    pub(super) fn starts_line(&self, index: usize) -> bool {
        self.lexemes.get(index).is_none_or(|lexeme| lexeme.token.starts_line())
    }

    /// Whether an earlier error explains this one: an `if` was cut out, or the statement holds what stands for a
    /// bad number or macro call.
    pub(super) fn is_cascade(&self) -> bool {
        let statement = &self.lexemes[self.statement..self.lexemes.len().min(self.at + 1)];
        (self.is(self.at, T::Else) && self.follows(self.at, T::BadStatement))
            || self.is(self.at, T::BadExpression)
            || statement.iter().any(|lexeme| lexeme.token.kind == TokenKind::Error)
    }

    fn in_brackets(&self) -> bool {
        self.open.last().is_some_and(|&opener| !self.is(opener, T::LeftBrace))
    }

    /// Whether the innermost open bracket is part of the current statement.
    pub(super) fn in_expression(&self) -> bool {
        self.open.last().is_some_and(|&opener| opener >= self.statement)
    }

    fn is_header(&self, index: usize) -> bool {
        matches!(self.terminal(index), Some(T::If | T::While | T::For | T::Switch))
    }

    /// Whether the `{` at `opener` holds statements, not members or an initializer.
    fn is_body(&self, opener: usize, statement: usize) -> bool {
        opener == statement
            || [T::RightParen, T::RightBracket, T::BadSignature].iter().any(|&t| self.follows(opener, t))
    }

    /// The end of the statement or declaration that starts at `start` and holds the error.
    pub(super) fn end_of(&self, start: usize) -> usize {
        let (mut depth, mut is_body) = (0, false);
        for (index, lexeme) in self.lexemes.iter().enumerate().skip(start) {
            let may_end = index >= self.at && depth == 0;
            match lexeme.terminal {
                T::LeftBrace => {
                    is_body =
                        if depth == 0 { self.is_body(index, start) || self.follows(index, T::Else) } else { is_body };
                    depth += 1;
                }
                T::RightBrace if depth == 0 => return if self.open.is_empty() { index + 1 } else { index },
                T::RightBrace if depth == 1 && index >= self.at && is_body => return index + 1,
                T::RightBrace => depth -= 1,
                T::Semicolon if may_end && !self.is_in_parentheses(index) => return index + 1,
                T::If | T::For | T::While | T::Do | T::Switch | T::Case | T::Return | T::Struct | T::Layout
                    if may_end && index > start && self.starts_line(index) =>
                {
                    return index;
                }
                _ => {}
            }
        }
        self.lexemes.len()
    }

    /// Whether a `)` later on the line of `index` closes something before it, as in the header of a `for`.
    fn is_in_parentheses(&self, index: usize) -> bool {
        let line = self.lexemes[index + 1..].iter().take(64).take_while(|lexeme| !lexeme.token.starts_line());
        let mut depth = 0;
        line.take_while(|lexeme| !matches!(lexeme.terminal, T::LeftBrace | T::RightBrace)).any(|lexeme| {
            depth += i32::from(lexeme.terminal == T::LeftParen) - i32::from(lexeme.terminal == T::RightParen);
            depth < 0
        })
    }

    /// The end of the `if (…)`, or the like, that holds the error.
    pub(super) fn header_end(&self) -> Option<usize> {
        let start = Some(self.statement).filter(|&start| self.is_header(start))?;
        let (mut depth, mut semicolons) = (0, if self.is(start, T::For) { 3 } else { 0 });
        for (index, lexeme) in self.lexemes.iter().enumerate().skip(start) {
            match lexeme.terminal {
                T::LeftParen => depth += 1,
                T::RightParen if depth <= 1 && index >= self.at => return Some(index + 1),
                T::RightParen => depth -= 1,
                T::LeftBrace | T::Semicolon if semicolons == 0 || self.is(index, T::LeftBrace) => return Some(index),
                T::Semicolon => semicolons -= 1,
                T::RightBrace => return None,
                _ => {}
            }
        }
        None
    }

    /// The first `}` from the error on that closes none of the braces opened after the error or before it.
    pub(super) fn spare_brace(&self) -> Option<usize> {
        self.closing_brace(self.open_braces() + 1)
    }

    /// Whether the top-level declaration never ends.
    pub(super) fn lacks_brace(&self) -> bool {
        self.open_braces() > 0 && self.closing_brace(self.open_braces()).is_none()
    }

    pub(super) fn open_braces(&self) -> usize {
        self.open.iter().filter(|&&opener| self.is(opener, T::LeftBrace)).count()
    }

    fn closing_brace(&self, mut depth: usize) -> Option<usize> {
        (self.at..self.lexemes.len()).find(|&index| {
            depth = depth + usize::from(self.is(index, T::LeftBrace)) - usize::from(self.is(index, T::RightBrace));
            depth == 0
        })
    }

    /// The first `{` whose block, to judge by the indentation, ends without a `}`, and the lexeme after that block.
    pub(super) fn dedent(&self) -> Option<(usize, usize)> {
        // Each with the indentation of its statement, and whether its first line is indented further.
        let mut blocks: Vec<(usize, u8, Option<bool>)> = Vec::new();
        let mut indent = 0;
        for (index, Lexeme { terminal, token }) in self.lexemes.iter().enumerate().take(self.at + 1).skip(self.item) {
            let is_first = index == self.item
                || [T::Semicolon, T::LeftBrace, T::RightBrace].iter().any(|&t| self.follows(index, t));
            if is_first && token.starts_line() {
                indent = token.indent;
                if let Some((opener, base, is_indented)) = blocks.last_mut()
                    && !matches!(terminal, T::Case | T::Default)
                    && *is_indented.get_or_insert(indent > *base)
                    && (indent < *base || (indent == *base && *terminal != T::RightBrace))
                {
                    return Some((*opener, index));
                }
            }
            match terminal {
                T::LeftBrace => blocks.push((index, indent, None)),
                T::RightBrace => drop(blocks.pop()),
                _ => {}
            }
        }
        None
    }
}
