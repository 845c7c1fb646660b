//! The preprocessor's state, and its loop over a file.

use std::sync::Arc;

use seedance_grammar::{Dialect, Scanner, Token, TokenKind};
use seedance_source::{
    Diagnostic, Diagnostics, FileId, LookAlike, MAX_SOURCE_BYTES, Name, Names, SourceFile, SourceMap, Span,
};

use crate::codes::*;
use crate::conditional::Conditional;
use crate::expand::Expander;
use crate::include::Includes;
use crate::macros::Macros;
use crate::{MAX_TOKENS, Options, Pragmas, Preprocessed, Trace};

/// Preprocessing cannot go on. The reason has been reported.
pub(crate) struct Fatal;

/// Why a directive was given up.
pub(crate) enum Stop {
    Fatal,
    /// The rest of the line is skipped, after reporting this if there is anything left to report.
    Line(Option<Box<Diagnostic>>),
}

impl From<Fatal> for Stop {
    fn from(_: Fatal) -> Self {
        Self::Fatal
    }
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Line(Some(Box::new(error)))
    }
}

/// One inclusion of a file, as it is being read.
pub(crate) struct Input<'a> {
    pub(crate) id: FileId,
    pub(crate) scanner: Scanner<'a>,
    pub(crate) conditionals: Vec<Conditional>,
}

pub(crate) struct Preprocessor<'a> {
    pub(crate) options: Options<'a>,
    pub(crate) diagnostics: &'a mut Diagnostics,
    /// The output. The arguments of macros and the tokens of directives lie on top of it while they are needed.
    pub(crate) tokens: Vec<Token>,
    pub(crate) dialect: Dialect,
    pub(crate) names: Names,
    pub(crate) sources: SourceMap,
    pub(crate) pragmas: Pragmas,
    pub(crate) kept_directives: Vec<(usize, Span)>,
    pub(crate) macros: Macros,
    pub(crate) expander: Expander,
    pub(crate) includes: Includes,
    pub(crate) is_complete: bool,
    pub(crate) trace: Trace,
}

impl<'a> Preprocessor<'a> {
    pub(crate) fn new(source_len: usize, options: Options<'a>, diagnostics: &'a mut Diagnostics) -> Self {
        let names = (64 + source_len / 40).min(1 << 13);
        Self {
            options,
            diagnostics,
            // Macros can double the tokens, and memory that is never touched costs nothing.
            tokens: Vec::with_capacity(source_len.min(1 << 19)),
            dialect: options.forced_dialect.unwrap_or(Dialect::UNVERSIONED),
            names: Names::with_capacity(names),
            sources: SourceMap::default(),
            pragmas: Pragmas::default(),
            kept_directives: Vec::new(),
            macros: Macros::with_capacity(names),
            expander: Expander::default(),
            includes: Includes::default(),
            is_complete: true,
            trace: Trace::default(),
        }
    }

    pub(crate) fn run(mut self, name: &str, source: Vec<u8>) -> Preprocessed {
        let is_complete = self.main_file(name, source).is_ok() && self.is_complete;
        if self.options.for_editor {
            self.trace.macros = self.macros.definitions.values().map(|it| (it.name, it.body_span)).collect();
        } else if !is_complete {
            (self.tokens, self.kept_directives) = Default::default();
        }
        let Self { tokens, dialect, names, sources, pragmas, kept_directives, includes, trace, .. } = self;
        Preprocessed {
            tokens,
            dialect,
            names,
            sources,
            pragmas,
            included: includes.names,
            is_complete,
            trace,
            kept_directives,
        }
    }

    fn main_file(&mut self, name: &str, source: Vec<u8>) -> Result<(), Fatal> {
        let file = self.load(name, source, Span::NONE)?;
        let mut input = self.open(&file, Span::NONE)?;
        self.leading_version(&mut input)?;
        self.options.defines.iter().try_for_each(|define| self.command_line_define(define))?;
        self.read(&mut input)
    }

    pub(crate) fn load(&mut self, name: &str, bytes: Vec<u8>, included_at: Span) -> Result<Arc<SourceFile>, Fatal> {
        if bytes.len() > MAX_SOURCE_BYTES {
            return Err(self.source_too_large(included_at));
        }
        Ok(Arc::new(SourceFile::new(name, bytes)))
    }

    pub(crate) fn open<'f>(&mut self, file: &'f Arc<SourceFile>, included_at: Span) -> Result<Input<'f>, Fatal> {
        let id =
            self.sources.add_file(Arc::clone(file), included_at).map_err(|_| self.source_too_large(included_at))?;
        Ok(Input { id, scanner: Scanner::new(file.spliced(), self.sources.start(id)), conditionals: Vec::new() })
    }

    pub(crate) fn read(&mut self, input: &mut Input<'_>) -> Result<(), Fatal> {
        loop {
            let token = input.scanner.token(&mut self.names);
            match token.kind {
                TokenKind::Identifier if self.is_macro(&token) => self.expand_fully(token, input)?,
                TokenKind::Hash if token.starts_line() => self.directive(token.span, input)?,
                TokenKind::End => return self.finish(input),
                _ => self.tokens.push(token),
            }
            if self.tokens.len() > MAX_TOKENS {
                return Err(self.too_many_tokens(token.span));
            }
        }
    }

    fn finish(&mut self, input: &Input<'_>) -> Result<(), Fatal> {
        if let Some(span) = input.scanner.unclosed_comment() {
            return Err(self.fatal(UNCLOSED_COMMENT.at(span, "this comment is never closed").label("no `*/` follows")));
        }
        for conditional in &input.conditionals {
            self.diagnostics.report(conditional.unclosed());
            self.is_complete = false;
        }
        Ok(())
    }

    /// Reports the error that a directive ended in, if any, and moves to the end of its line.
    pub(crate) fn recover<T>(&mut self, result: Result<T, Stop>, input: &mut Input<'_>) -> Result<Option<T>, Fatal> {
        match result {
            Ok(value) => return Ok(Some(value)),
            Err(Stop::Fatal) => return Err(Fatal),
            Err(Stop::Line(error)) => error.into_iter().for_each(|error| self.report_in_directive(*error)),
        }
        input.scanner.skip_line();
        if self.diagnostics.is_full() { Err(Fatal) } else { Ok(None) }
    }

    /// Where the trouble is a character that only looks right, what was expected in its place is no help.
    fn report_in_directive(&mut self, error: Diagnostic) {
        let span = error.primary.span;
        let look_alike = LookAlike::at_start_of(self.sources.text(span));
        self.diagnostics.report(look_alike.map_or(error, |it| it.error(&INVALID_DIRECTIVE, span)));
    }

    pub(crate) fn fatal(&mut self, error: Diagnostic) -> Fatal {
        self.diagnostics.report(error);
        Fatal
    }

    fn source_too_large(&mut self, span: Span) -> Fatal {
        let message =
            format!("the source with its includes is larger than the limit of {} MiB", MAX_SOURCE_BYTES >> 20);
        self.fatal(LIMIT_EXCEEDED.at(span, message))
    }

    pub(crate) fn too_many_tokens(&mut self, span: Span) -> Fatal {
        let message = format!("macro expansion makes more tokens than the limit of {} million", MAX_TOKENS / 1_000_000);
        self.fatal(LIMIT_EXCEEDED.at(span, message))
    }

    /// The next token of a directive, which must be of `kind`. `what` describes it.
    pub(crate) fn expect(&mut self, kind: TokenKind, what: &str, input: &mut Input<'_>) -> Result<Token, Stop> {
        let end = input.scanner.pos();
        match input.scanner.token_in_line(&mut self.names) {
            Some(token) if token.kind == kind => Ok(token),
            found => Err(INVALID_DIRECTIVE
                .at(found.map_or(Span::new(end, end), |token| token.span), self.expected(what, found))
                .into()),
        }
    }

    pub(crate) fn expect_name(&mut self, what: &str, input: &mut Input<'_>) -> Result<(Name, Span), Stop> {
        let token = self.expect(TokenKind::Identifier, what, input)?;
        Ok((token.name.ok_or(Stop::Line(None))?, token.span))
    }

    pub(crate) fn expect_end(&mut self, input: &mut Input<'_>) -> Result<(), Stop> {
        match input.scanner.token_in_line(&mut self.names) {
            None => Ok(()),
            Some(token) => {
                Err(INVALID_DIRECTIVE.at(token.span, self.expected("the end of the line", Some(token))).into())
            }
        }
    }

    pub(crate) fn expected(&self, what: &str, found: Option<Token>) -> String {
        match found {
            Some(token) => format!("expected {what}, found `{}`", token.text(&self.names)),
            None => format!("expected {what}, found the end of the line"),
        }
    }
}
