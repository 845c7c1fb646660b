//! Macro expansion by C's rules, on two stacks and with no allocation for a call.
//!
//! A macro's replacement is pushed, last token first, on `pending`, which is read before the file. Under it lies a
//! marker, and until that is reached the macro's name is "painted" wherever it is met and never expands again.
//! What comes before the first macro in a replacement goes straight to the output.
//! Arguments are gathered and expanded on top of the output, and leave it when the replacement has been pushed.

use std::ops::Range;

use seedance_grammar::{MAX_NAME_BYTES, MAX_NESTING, Token, TokenFlags, TokenKind};
use seedance_source::{Name, Pos, Span};

use crate::MAX_TOKENS;
use crate::codes::*;
use crate::forecast::Forecast;
use crate::macros::{Macro, MacroId, Meaning, Operand};
use crate::preprocessor::{Fatal, Input, Preprocessor};

/// The limit on all the tokens that expansion handles, which stops macros that work hard to yield nothing.
const MAX_WORK: usize = 3 * MAX_TOKENS;

/// The least work between two looks at what is still to come.
const REVIEW_INTERVAL: usize = 1 << 16;

/// Two ranges of the output.
struct Argument {
    written: Range<usize>,
    expanded: Option<Range<usize>>,
}

#[derive(Default)]
pub(crate) struct Expander {
    /// A [`TokenKind::End`] with a name ends that macro's replacement. Without, it ends what is expanded on its own.
    pending: Vec<Token>,
    arguments: Vec<Argument>,
    depth: u32,
    work: usize,
    /// The work after which to see again whether it will end.
    next_review: usize,
}

impl Preprocessor<'_> {
    /// Appends the expansion of `name`, a macro in the file, to the output.
    pub(crate) fn expand_fully(&mut self, name: Token, input: &mut Input<'_>) -> Result<(), Fatal> {
        self.expand(name, input)?;
        self.drain_pending(input)
    }

    /// Expands a range of the output on its own, and returns where on top of the output the result is.
    #[inline]
    pub(crate) fn expand_range(&mut self, range: Range<usize>, input: &mut Input<'_>) -> Result<Range<usize>, Fatal> {
        match self.tokens[range.clone()].iter().find(|token| !self.macros.is_inert(token)) {
            Some(first) => self.rescan_range(range, first.span, input),
            None => Ok(range),
        }
    }

    /// `span` is that of the first token that may be a macro.
    fn rescan_range(&mut self, range: Range<usize>, span: Span, input: &mut Input<'_>) -> Result<Range<usize>, Fatal> {
        if self.expander.depth >= MAX_NESTING {
            let message = format!("the nesting of macro calls is deeper than the limit of {MAX_NESTING}");
            return Err(self.fatal(LIMIT_EXCEEDED.at(span, message)));
        }
        self.charge(range.len(), span)?;
        let start = self.tokens.len();
        self.expander.pending.push(Token::new(TokenKind::End, None, span));
        self.expander.pending.extend(self.tokens[range].iter().rev());
        self.expander.depth += 1;
        self.drain_pending(input)?;
        self.expander.depth -= 1;
        self.expander.pending.pop();
        Ok(start..self.tokens.len())
    }

    fn drain_pending(&mut self, input: &mut Input<'_>) -> Result<(), Fatal> {
        loop {
            let pending = &mut self.expander.pending;
            let inert = pending.iter().rposition(|token| !self.macros.is_inert(token)).map_or(0, |other| other + 1);
            self.tokens.extend(pending[inert..].iter().rev());
            pending.truncate(inert);
            if self.peek_pending().is_none_or(|kind| kind == TokenKind::End) {
                return Ok(());
            }
            if let Some(token) = self.expander.pending.pop() {
                if self.is_macro(&token) { self.expand(token, input)? } else { self.tokens.push(token) }
            }
        }
    }

    /// The kind of the next pending token, after leaving the macros that end before it.
    #[inline]
    fn peek_pending(&mut self) -> Option<TokenKind> {
        loop {
            let token = self.expander.pending.last()?;
            let (TokenKind::End, Some(name)) = (token.kind, token.name) else { return Some(token.kind) };
            self.expander.pending.pop();
            if let Meaning::Expanding(id) = self.macros.meanings[name] {
                self.macros.meanings[name] = Meaning::Macro(id);
            }
        }
    }

    /// Accounts for `count` tokens that are about to be made.
    #[inline]
    fn charge(&mut self, count: usize, span: Span) -> Result<(), Fatal> {
        self.expander.work += count;
        if self.tokens.len().max(self.expander.pending.len() + count) > MAX_TOKENS
            || (self.expander.work > self.expander.next_review + REVIEW_INTERVAL && self.is_hopeless())
        {
            return Err(self.too_many_tokens(span));
        }
        Ok(())
    }

    /// Whether the work is past its limit, or a macro that is being expanded is bound to pass one.
    #[cold]
    fn is_hopeless(&mut self) -> bool {
        self.expander.next_review = (self.expander.work * 2).min(MAX_WORK).max(self.expander.work);
        let mut forecast = Forecast::new(&self.macros);
        let ends = self.expander.pending.iter().filter(|token| token.kind == TokenKind::End);
        let mut sizes = ends.filter_map(|end| match self.macros.meanings[end.name?] {
            Meaning::Expanding(id) => forecast.size(id, 0),
            _ => None,
        });
        self.expander.work > MAX_WORK || sizes.any(|size| size.tokens > MAX_TOKENS || size.work > MAX_WORK)
    }

    /// Replaces one macro, or outputs `token` if it does not expand after all.
    fn expand(&mut self, mut token: Token, input: &mut Input<'_>) -> Result<(), Fatal> {
        let Some(name) = token.name else { return Ok(()) };
        let number = match self.meaning(name) {
            Meaning::Macro(id) if !token.flags.contains(TokenFlags::PAINTED) => {
                return self.call(token, name, id, input);
            }
            Meaning::Constant(value) => Some(value.into()),
            Meaning::File => Some(self.sources.line_directive(input.id).map_or(0, |directive| directive.file_number)),
            Meaning::Line => {
                // In a macro's body it is the line on which the outermost call ends.
                let pos = if self.sources.is_expanded(token.span.start) {
                    input.scanner.last_token_end()
                } else {
                    token.span.start
                };
                self.sources.line(pos).map(|line| line.number)
            }
            _ => None,
        };
        match number {
            Some(number) => {
                (token.kind, token.name) = (TokenKind::Number, Some(self.names.intern(&number.to_string())))
            }
            None => token.flags.insert(TokenFlags::PAINTED),
        }
        self.tokens.push(token);
        Ok(())
    }

    fn call(&mut self, token: Token, name: Name, id: MacroId, input: &mut Input<'_>) -> Result<(), Fatal> {
        let definition = self.macros.definitions[id];
        let (first_token, first_argument) = (self.tokens.len(), self.expander.arguments.len());
        let mut call = Some(token);
        if definition.parameters.is_some() {
            if !self
                .peek_pending()
                .map_or_else(|| input.scanner.peek() == Some(b'('), |next| next == TokenKind::LeftParen)
            {
                self.tokens.push(token);
                return Ok(());
            }
            let span = token.span.to(self.gather_arguments(token, input)?);
            call = self.check_arguments(Token { span, ..token }, &definition, first_argument)?;
        }
        let mut replacement = None;
        if let Some(call) = call {
            self.expand_arguments(&definition, first_argument, input)?;
            self.expander.pending.push(Token::new(TokenKind::End, Some(name), call.span));
            replacement = Some(self.expander.pending.len());
            self.substitute(call, &definition, first_argument)?;
            self.macros.meanings[name] = Meaning::Expanding(id);
        }
        self.expander.arguments.truncate(first_argument);
        self.tokens.truncate(first_token);
        replacement.into_iter().for_each(|start| self.begin_rescan(start));
        Ok(())
    }

    /// Outputs what needs no second look in the replacement from `start` on, and turns the rest last token first.
    fn begin_rescan(&mut self, start: usize) {
        let pending = &mut self.expander.pending;
        let replacement = &mut pending[start..];
        let inert = replacement.iter().position(|token| !self.macros.is_inert(token)).unwrap_or(replacement.len());
        self.tokens.extend_from_slice(&replacement[..inert]);
        if inert < replacement.len() {
            replacement.reverse();
        }
        pending.truncate(pending.len() - inert);
    }

    /// Reads from the `(` of a call to its `)`, and returns the span of that.
    fn gather_arguments(&mut self, name: Token, input: &mut Input<'_>) -> Result<Span, Fatal> {
        let (mut start, mut depth) = (self.tokens.len(), 0);
        loop {
            let mut token = match self.peek_pending().and_then(|_| self.expander.pending.pop()) {
                Some(token) => token,
                None => input.scanner.token(&mut self.names),
            };
            match token.kind {
                TokenKind::End => return Err(self.unclosed_call(name, None)),
                TokenKind::Hash if token.starts_line() => return Err(self.unclosed_call(name, Some(token.span))),
                TokenKind::LeftParen => depth += 1,
                TokenKind::Comma | TokenKind::RightParen if depth == 1 => {
                    self.charge(self.tokens.len() - start, name.span)?;
                    self.expander.arguments.push(Argument { written: start..self.tokens.len(), expanded: None });
                    start = self.tokens.len();
                    if token.kind == TokenKind::RightParen {
                        return Ok(token.span);
                    }
                    continue;
                }
                TokenKind::RightParen => depth -= 1,
                _ if token
                    .identifier()
                    .is_some_and(|name| matches!(self.macros.meanings[name], Meaning::Expanding(_))) =>
                {
                    token.flags.insert(TokenFlags::PAINTED);
                }
                _ => {}
            }
            if depth > 1 || token.kind != TokenKind::LeftParen {
                self.tokens.push(Token { indent: 0, flags: token.flags | TokenFlags::ARGUMENT, ..token });
            }
        }
    }

    fn unclosed_call(&mut self, name: Token, directive: Option<Span>) -> Fatal {
        let error =
            INVALID_MACRO_CALL.at(name.span, format!("the call of the macro `{}` has no `)`", name.text(&self.names)));
        self.fatal(error.also(directive.unwrap_or(Span::NONE), "it must end before this directive"))
    }

    /// `call` if it has the right number of arguments. Otherwise an error token takes its place.
    fn check_arguments(&mut self, call: Token, definition: &Macro, first: usize) -> Result<Option<Token>, Fatal> {
        let wanted = definition.parameters.map_or(0, |parameters| parameters.len());
        let given = match &self.expander.arguments[first..] {
            [only] if only.written.is_empty() && wanted != 1 => 0,
            arguments => arguments.len(),
        };
        if given == wanted {
            return Ok(Some(call));
        }
        let (name, plural) = (call.text(&self.names), if wanted == 1 { "" } else { "s" });
        let error = INVALID_MACRO_CALL
            .at(call.span, format!("the macro `{name}` takes {wanted} argument{plural}, not {given}"));
        self.diagnostics.report(error.also(definition.name, "defined here"));
        self.expander.pending.push(Token { kind: TokenKind::Error, name: None, ..call });
        if self.diagnostics.is_full() { Err(Fatal) } else { Ok(None) }
    }

    /// Expands the arguments that are used other than by `#` and `##`.
    fn expand_arguments(&mut self, definition: &Macro, first: usize, input: &mut Input<'_>) -> Result<(), Fatal> {
        for index in 0..definition.operands.len() {
            if let Operand {
                parameter: Some(parameter), pastes_left: false, pastes_right: false, is_quoted: false, ..
            } = self.macros.operands[definition.operands][index]
                && let Argument { written, expanded: None } = &self.expander.arguments[first + parameter as usize]
            {
                let expanded = self.expand_range(written.clone(), input)?;
                self.expander.arguments[first + parameter as usize].expanded = Some(expanded);
            }
        }
        Ok(())
    }

    /// Pushes the replacement of `call` in reading order. Its arguments start at index `first`.
    fn substitute(&mut self, call: Token, definition: &Macro, first: usize) -> Result<(), Fatal> {
        self.charge(definition.body.len(), call.span)?;
        let base = self.sources.add_expansion(definition.name, definition.body_span, call.span);
        let shift = base.map(|base| base.0 - definition.body_span.start.0);
        let copy = |this: &mut Self, range: Range<usize>| {
            let (tokens, pending) = (&this.macros.bodies[definition.body][range], &mut this.expander.pending);
            let Some(shift) = shift else {
                return pending.extend(tokens.iter().map(|&it| Token { span: call.span, ..it }));
            };
            let moved = |span: Span| Span::new(Pos(span.start.0 + shift), Pos(span.end.0 + shift));
            pending.extend(tokens.iter().map(|&it| Token { span: moved(it.span), ..it }));
        };
        let start = self.expander.pending.len();
        // Where the operands that `##` has joined so far start. Any of them may be empty.
        let mut operands = start;
        let mut next = 0;
        for index in 0..definition.operands.len() {
            let Operand { position, parameter, pastes_left, pastes_right, is_quoted } =
                self.macros.operands[definition.operands][index];
            if next < position as usize {
                copy(self, next..position as usize);
            }
            let (token, at) = (self.macros.bodies[definition.body][position as usize], self.expander.pending.len());
            next = position as usize + 1;
            if let Some(parameter) = parameter.filter(|_| is_quoted) {
                let written = self.expander.arguments[first + parameter as usize].written.clone();
                let text = quoted(&self.tokens[written], &self.names);
                self.charge(text.len() / 4, call.span)?;
                let name = Some(self.names.intern(&text));
                self.expander.pending.push(Token { kind: TokenKind::String, name, span: call.span, ..token });
            } else if let Some(parameter) = parameter {
                let Argument { written, expanded } = &self.expander.arguments[first + parameter as usize];
                let range = expanded.as_ref().filter(|_| !pastes_left && !pastes_right).unwrap_or(written).clone();
                self.charge(range.len(), call.span)?;
                match self.tokens[range] {
                    [only] => self.expander.pending.push(only),
                    ref several => self.expander.pending.extend_from_slice(several),
                }
                if let Some(first) = self.expander.pending.get_mut(at) {
                    first.flags.set(TokenFlags::SPACED, token.flags.contains(TokenFlags::SPACED));
                }
            } else {
                copy(self, next - 1..next);
            }
            if !pastes_left {
                operands = at;
            } else if operands < at && at < self.expander.pending.len() {
                self.paste(at, call.span)?;
            }
        }
        copy(self, next..definition.body.len());
        if let Some(first) = self.expander.pending.get_mut(start) {
            first.indent = if first.kind == TokenKind::Hash { 0 } else { call.indent };
            first.flags.set(TokenFlags::SPACED, call.flags.contains(TokenFlags::SPACED));
        }
        Ok(())
    }

    /// Joins the pending token at `index` to the one before it.
    fn paste(&mut self, index: usize, call: Span) -> Result<(), Fatal> {
        let right = self.expander.pending.remove(index);
        let left = &mut self.expander.pending[index - 1];
        let text = [left.text(&self.names), right.text(&self.names)].concat();
        let (kind, len) = TokenKind::lex(text.as_bytes());
        left.flags.remove(TokenFlags::PAINTED);
        if left.kind == TokenKind::Error || right.kind == TokenKind::Error {
            (left.kind, left.name) = (TokenKind::Error, None);
        } else if len == text.len() && len <= MAX_NAME_BYTES {
            (left.kind, left.name) = (kind, kind.has_text().then(|| self.names.intern(&text)));
        } else {
            let message = match len == text.len() {
                true => format!("pasting makes a token longer than the limit of {MAX_NAME_BYTES} characters"),
                false => format!(
                    "pasting `{}` and `{}` does not make one token",
                    left.text(&self.names),
                    right.text(&self.names)
                ),
            };
            return Err(self.fatal(INVALID_PASTE.at(call, message)));
        }
        self.charge(len / 4, call)
    }
}

/// The string literal that spells `tokens`.
fn quoted(tokens: &[Token], names: &seedance_source::Names) -> String {
    let mut text = String::from('"');
    for (index, token) in tokens.iter().enumerate() {
        text.extend((index > 0 && token.flags.contains(TokenFlags::SPACED)).then_some(' '));
        for character in token.text(names).chars() {
            text.extend(matches!(character, '"' | '\\').then_some('\\'));
            text.push(character);
        }
    }
    text + "\""
}
