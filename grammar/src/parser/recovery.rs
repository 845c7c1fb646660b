//! Error recovery by repair, after Burke and Fisher.
//!
//! At each error a few small edits are tried, such as adding a `;`, by parsing the edited declaration again. The first
//! that gets the parser well past the error gives the message. If none does, or if it would only be a guess at what
//! the shader means, the smallest enclosing expression, statement or declaration is replaced by a "bad" terminal.

use std::cell::Cell;
use std::ops::Range;

use seedance_source::{Diagnostic, Diagnostics, Name, Names};

use super::context::Context;
use super::lexeme::{Lexeme, Terminal as T, Words};
use super::messages::Messages;
use super::{Failure, run_lexemes};
use crate::codes::NEWER_SYNTAX;
use crate::keyword::{Keyword, requirement};
use crate::{Dialect, Token, TokenKind};

/// How many lexemes past an edit a trial reads.
const LOOKAHEAD: usize = 4;

/// Recovery gives up after reading this many lexemes, and a few times the input, so that it takes linear time.
const SPARE_WORK: usize = 8_000_000;

/// Reports the syntax errors in `lexemes` and edits them away. Returns the identifiers that it cut out.
#[cold]
pub(super) fn repair(
    lexemes: &mut Vec<Lexeme>,
    first: Failure,
    words: &Words,
    dialect: &Dialect,
    names: &Names,
    diagnostics: &mut Diagnostics,
) -> Vec<Name> {
    let (mut skipped, mut misread) = (Vec::new(), Vec::new());
    let (work, budget) = (Cell::new(0), SPARE_WORK + 4 * lexemes.len());
    let (mut start, mut reported_end, mut first) = (0, false, Some(first));
    while let Some(Failure { at, expected }) = first.take().or_else(|| run_lexemes(&lexemes[start..], words).err()) {
        work.set(work.get() + at + lexemes.len() / 8 + 1000);
        let context = Context::new(lexemes, start, start + at);
        let messages = Messages { context: &context, names };
        let site = Site { context: &context, messages, expected, words, dialect, misread: &misread, work: &work };
        let Repair { mut edit, error } = site.small_repair().unwrap_or_else(|| site.skip());

        // Many things can be unfinished at the end, for one reason.
        let at_end = context.at == lexemes.len();
        if let Some(error) = error.filter(|_| !(context.is_cascade() || (at_end && reported_end))) {
            diagnostics.report(error);
        }
        reported_end |= at_end;
        let gives_up = diagnostics.is_full() || work.get() > budget;
        if gives_up {
            edit = site.replace(context.item..lexemes.len(), &[T::BadStatement]);
        }

        start = context.last_function.as_ref().map_or(context.item, |function| function.start);
        match edit.lexemes[..] {
            [Lexeme { token: Token { name: Some(name), .. }, .. }] if !misread.contains(&name) => misread.push(name),
            _ => {}
        }
        skipped.extend(lexemes.splice(edit.range, edit.lexemes).map(|lexeme| lexeme.token));
        if gives_up {
            break;
        }
    }
    distinct_names(skipped.iter())
}

pub(super) fn distinct_names<'a>(tokens: impl Iterator<Item = &'a Token>) -> Vec<Name> {
    let mut names: Vec<_> = tokens.filter_map(Token::identifier).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// Puts `lexemes` in place of `range`.
struct Edit {
    range: Range<usize>,
    lexemes: Vec<Lexeme>,
}

struct Repair {
    edit: Edit,
    /// Absent if the same mistake has been reported before.
    error: Option<Diagnostic>,
}

impl Edit {
    fn because(self, error: Diagnostic) -> Repair {
        Repair { edit: self, error: Some(error) }
    }
}

/// One error, and what is needed to try repairs of it.
struct Site<'a> {
    context: &'a Context<'a>,
    messages: Messages<'a>,
    expected: Vec<String>,
    words: &'a Words,
    dialect: &'a Dialect,
    /// Keywords that the shader has used as names, and names that it has used as keywords.
    misread: &'a [Name],
    work: &'a Cell<usize>,
}

impl Site<'_> {
    fn replace(&self, range: Range<usize>, terminals: &[T]) -> Edit {
        let end = if range.end > 0 { self.messages.span(range.end - 1) } else { self.messages.span(0).before() };
        let span = if range.is_empty() { end.after() } else { self.messages.span(range.start).to(end) };
        let token = Token::new(TokenKind::End, None, span);
        Edit { range, lexemes: terminals.iter().map(|&terminal| Lexeme { terminal, token }).collect() }
    }

    /// `edit`, if with it the parser takes every lexeme before the one that is now at `goal`.
    fn reaching(&self, goal: usize, edit: Edit) -> Option<Edit> {
        let Context { lexemes, item, last_function, .. } = self.context;
        let start = if edit.range.start < *item { last_function.as_ref()?.start } else { *item };
        let goal = goal.clamp(edit.range.end, lexemes.len());
        let end = (goal + LOOKAHEAD).min(lexemes.len());
        let trial = [lexemes.get(start..edit.range.start)?, &edit.lexemes, &lexemes[edit.range.end..end]].concat();
        self.work.set(self.work.get() + trial.len());
        run_lexemes(&trial, self.words)
            .err()
            .is_none_or(|failure| failure.at >= trial.len() - (end - goal))
            .then_some(edit)
    }

    fn inserting(&self, index: usize, terminals: &[T], goal: usize) -> Option<Edit> {
        (index > self.context.item).then(|| self.reaching(goal, self.replace(index..index, terminals)))?
    }

    fn rereading(&self, index: usize, terminal: T, goal: usize) -> Option<Edit> {
        let lexemes = vec![Lexeme { terminal, token: self.context.lexemes[index].token }];
        self.reaching(goal, Edit { range: index..index + 1, lexemes })
    }

    fn small_repair(&self) -> Option<Repair> {
        self.missing_brace()
            .or_else(|| self.newer_keyword())
            .or_else(|| self.spare_brace())
            .or_else(|| self.semicolon_at_line_end())
            .or_else(|| self.keyword_as_name())
            .or_else(|| self.unbalanced_bracket())
            .or_else(|| self.semicolon_in_line())
    }

    fn missing_brace(&self) -> Option<Repair> {
        let (context, at) = (self.context, self.context.at);
        let is_cut_short = at == context.lexemes.len() && context.statement < at;
        if is_cut_short || !context.lacks_brace() {
            return None;
        }
        let close = |opener, index, goal| {
            let edit = self.inserting(index, &[T::RightBrace], goal);
            let edit = edit.or_else(|| self.inserting(index, &[T::RightBrace, T::Semicolon], goal))?;
            Some(edit.because(self.messages.unclosed_brace(opener, index)))
        };
        // Further braces may be missing, unless this is the last: then what follows must be a declaration.
        let goal = if context.open_braces() > 1 { at } else { at + 2 };
        context.dedent().and_then(|(opener, index)| close(opener, index, goal)).or_else(|| {
            let opener = *context.open.iter().rfind(|&&opener| context.is(opener, T::LeftBrace))?;
            close(opener, at, at + 1)
                .filter(|_| context.is(at, T::Semicolon))
                .or_else(|| close(opener, context.statement, at + 1))
        })
    }

    /// Statements outside a function, and later a `}` that closes nothing.
    fn spare_brace(&self) -> Option<Repair> {
        let (context, at) = (self.context, self.context.at);
        let spare = context.spare_brace().filter(|_| context.open.is_empty())?;
        let error = self.messages.spare_closer(spare);
        if spare == at {
            return Some(self.reaching(at + 1, self.replace(at..at + 1, &[]))?.because(error));
        }
        if let Some(edit) = self.inserting(at, &[T::LeftBrace], at + 3) {
            return Some(edit.because(self.messages.missing("{", at)));
        }
        let early = context.last_function.as_ref()?.end - 1;
        let edit = self.reaching(spare + 1, self.replace(early..early + 1, &[]))?;
        Some(edit.because(error.also(self.messages.span(early), "the function ends here: is a `{` missing above?")))
    }

    /// A word of the statement that would make sense as the keyword that it is in later versions.
    fn newer_keyword(&self) -> Option<Repair> {
        let Context { lexemes, statement, at, .. } = *self.context;
        (statement.max(at.saturating_sub(LOOKAHEAD * 4))..lexemes.len().min(at + 1)).find_map(|index| {
            lexemes[index].token.identifier().filter(|&name| self.context.is(index, T::Name) && self.is_newer(name))?;
            let text = self.messages.text(index);
            let keyword = Keyword::find(text)?;
            let edit = self.rereading(index, keyword.terminal, at + 1)?;
            // One `#version` is to blame for all such words.
            let is_known = self.misread.iter().any(|&name| self.is_newer(name)) || self.dialect.has(keyword.reserved);
            let message = format!("`{text}` needs {}", requirement(keyword.since, self.dialect));
            let note = match self.dialect.unversioned {
                true => "a shader with no `#version` is GLSL ES 100".to_owned(),
                false => format!("this shader is {}", self.dialect),
            };
            let error = NEWER_SYNTAX.at(self.messages.span(index), message).note(note);
            Some(Repair { edit, error: (!is_known).then_some(error) })
        })
    }

    fn is_newer(&self, name: Name) -> bool {
        Keyword::find(&self.messages.names[name])
            .is_some_and(|keyword| keyword.terminal != T::Name && !self.dialect.has(keyword.since))
    }

    fn keyword_as_name(&self) -> Option<Repair> {
        let (context, at) = (self.context, self.context.at);
        [at, at.saturating_sub(1)].into_iter().filter(|&index| index >= context.statement.saturating_sub(1)).find_map(
            |index| {
                let name =
                    context.lexemes.get(index).filter(|lexeme| lexeme.terminal != T::Name)?.token.identifier()?;
                if self.misread.contains(&name) {
                    return Some(Repair { edit: self.rereading(index, T::Name, at + 1)?, error: None });
                }
                let is_declared =
                    [T::Name, T::Dot, T::RightBracket, T::Comma, T::Struct].iter().any(|&t| context.follows(index, t));
                let edit = is_declared.then(|| self.rereading(index, T::Name, at + 2))??;
                Some(edit.because(self.messages.keyword_as_name(index)))
            },
        )
    }

    fn semicolon_at_line_end(&self) -> Option<Repair> {
        let (context, at) = (self.context, self.context.at);
        // After `struct S {…}` the next line's first word passes for a variable, and the error comes one lexeme late.
        let index = if context.starts_line(at) || context.is(at, T::RightBrace) {
            at
        } else {
            at.checked_sub(1).filter(|&index| context.starts_line(index))?
        };
        let edit = (index > context.statement).then(|| self.inserting(index, &[T::Semicolon], at + 1))??;
        Some(edit.because(self.messages.missing(";", index)))
    }

    fn semicolon_in_line(&self) -> Option<Repair> {
        let (context, at) = (self.context, self.context.at);
        if let Some(edit) = self.after_brace().and_then(|index| self.inserting(index, &[T::Semicolon], at + 2)) {
            return Some(edit.because(self.messages.missing(";", at - 1)));
        }
        // Only before what plainly starts a statement: anything else may as well lack an operator.
        let is_plain = match context.terminal(at)? {
            T::Name => {
                matches!(context.terminal(at + 1)?, T::Name | T::Assign | T::CompoundAssignment | T::Binary | T::Step)
            }
            _ => context.lexemes[at].token.kind == TokenKind::Identifier,
        };
        let edit = (is_plain && at > context.statement).then(|| self.inserting(at, &[T::Semicolon], at + 3))??;
        Some(edit.because(self.messages.missing(";", at)))
    }

    fn after_brace(&self) -> Option<usize> {
        self.context.at.checked_sub(1).filter(|&index| self.context.follows(index, T::RightBrace))
    }

    fn unbalanced_bracket(&self) -> Option<Repair> {
        let (context, at) = (self.context, self.context.at);
        if !context.in_expression() {
            context.terminal(at).filter(|terminal| matches!(terminal, T::RightParen | T::RightBracket))?;
            let edit = self.reaching(at + 3, self.replace(at..at + 1, &[]))?;
            let edit = if context.is(at + 1, T::LeftBrace) { edit } else { self.skip().edit };
            return Some(edit.because(self.messages.spare_closer(at)));
        }
        let opener = *context.open.last()?;
        let (closer, symbol) = match context.terminal(opener)? {
            T::LeftParen => (T::RightParen, ")"),
            T::LeftBracket => (T::RightBracket, "]"),
            _ => (T::RightBrace, "}"),
        };
        let rest = &context.lexemes[opener..context.end_of(context.statement).max(at)];
        let count = |terminal| rest.iter().filter(|lexeme| lexeme.terminal == terminal).count();
        if count(closer) >= count(context.terminal(opener)?) {
            return None;
        }
        let edit = self.inserting(at, &[closer], at)?;
        let error = self.messages.missing(symbol, at).also(self.messages.span(opener), "to close this");
        // Where else in an expression the bracket might belong is unknown, so the expression is not checked.
        let ends_signature = context.open.len() == 1 && context.is(at, T::LeftBrace);
        Some(if ends_signature { edit } else { self.skip().edit }.because(error))
    }

    /// Cuts out the smallest thing that holds the error.
    fn skip(&self) -> Repair {
        let Context { statement, item, at, .. } = *self.context;
        let end = self.context.end_of(statement);
        let edit = self.skip_header().or_else(|| self.skip_value(end)).or_else(|| self.skip_signature());
        let edit = edit.or_else(|| {
            (end > at || end > statement + 1)
                .then(|| self.reaching(end, self.replace(statement..end, &[T::BadStatement])))?
        });
        let whole_item = || {
            self.replace(
                item..self.context.end_of(item).max(at + 1).min(self.context.lexemes.len()),
                &[T::BadStatement],
            )
        };
        edit.unwrap_or_else(whole_item).because(self.messages.unexpected(&self.expected))
    }

    fn skip_header(&self) -> Option<Edit> {
        let (start, end) = (self.context.statement, self.context.header_end()?);
        let keyword = self.context.terminal(start).filter(|&keyword| keyword != T::For).unwrap_or(T::While);
        self.reaching(end + 1, self.replace(start..end, &[keyword, T::LeftParen, T::BadExpression, T::RightParen]))
    }

    /// Cuts what follows `=` or `return`, which keeps a declaration's name and type.
    fn skip_value(&self, end: usize) -> Option<Edit> {
        let Context { statement, at, .. } = *self.context;
        let mut depth = 0;
        let before = (statement..at).find(|&index| {
            depth += i32::from(self.context.is(index, T::LeftParen)) - i32::from(self.context.is(index, T::RightParen));
            depth == 0 && matches!(self.context.terminal(index), Some(T::Assign | T::Return))
        })?;
        self.reaching(end, self.replace(before + 1..end.max(at), &[T::BadExpression, T::Semicolon]))
    }

    /// Cuts what comes before a function's body, which can then still be parsed.
    fn skip_signature(&self) -> Option<Edit> {
        let Context { item, statement, at, .. } = *self.context;
        let body = (item..self.context.lexemes.len()).find(|&index| {
            self.context.is(index, T::LeftBrace)
                || (self.context.is(index, T::Semicolon) && self.context.starts_line(index + 1))
        })?;
        let is_function = statement == item
            && body >= at
            && self.context.is(body, T::LeftBrace)
            && self.context.follows(body, T::RightParen);
        is_function.then(|| self.replace(item..body, &[T::BadSignature]))
    }
}
