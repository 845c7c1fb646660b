//! From tokens to a [`Tree`].
//!
//! The generated LR parser stops at the first error. `recovery.rs` then reports every error and edits the input until
//! it parses, and the parser runs again, so that correct shaders pay nothing for recovery.

mod angles;
mod builder;
mod context;
mod declarations;
#[rustfmt::skip]
#[allow(warnings, clippy::all, unreachable_pub)]
mod generated;
mod lexeme;
mod messages;
mod nesting;
mod recovery;
mod shortcut;
#[cfg(test)]
mod tests;

use lalrpop_util::ParseError;
use seedance_source::{Diagnostics, Names, Span};

use crate::ast::{Decl, DeclKind, Tree};
use crate::codes::NEWER_SYNTAX;
use crate::{Dialect, Token};
use builder::{Builder, ReadAhead};
pub(crate) use lexeme::Terminal;
use lexeme::{At, Input, Lexeme, Words};
pub use nesting::{MAX_CONTROL_DEPTH, MAX_NESTING};

/// Parses preprocessed tokens. What is wrong is reported, and becomes `Error` nodes.
pub fn parse(tokens: &[Token], dialect: &Dialect, names: &Names, diagnostics: &mut Diagnostics) -> Tree {
    let (mut terminals, words) = lexeme::classify(tokens, dialect, names, diagnostics);
    if words.has_generic_types {
        angles::mark(tokens, &mut terminals, dialect, names);
    }
    let result = nesting::bracket_depth(tokens).and_then(|brackets| {
        let built = run(tokens, &terminals, &words).or_else(|failure| {
            let lexemes = terminals.iter().zip(tokens).map(|(&terminal, &token)| Lexeme { terminal, token });
            let mut lexemes = lexemes.collect();
            let skipped_names = recovery::repair(&mut lexemes, failure, &words, dialect, names, diagnostics);
            run_lexemes(&lexemes, &words).map(|built| Built { tree: Tree { skipped_names, ..built.tree }, ..built })
        });
        let Ok(Built { tree, empty_items, read_ahead }) = built else { return Ok(abandon(tokens)) };
        if !dialect.is_opengl_style() && dialect.version < 460 && !diagnostics.has_errors() {
            for span in empty_items {
                let error = NEWER_SYNTAX.at(span, "a lone `;` outside a function needs `#version 460`");
                diagnostics.report(error.fix("remove it", span, ""));
            }
        }
        Ok(Tree { depth: nesting::tree_depth(&tree, &read_ahead)? + 2 * brackets, literals: words.literals, ..tree })
    });
    result.unwrap_or_else(|too_deep| {
        diagnostics.report(too_deep.diagnostic());
        abandon(tokens)
    })
}

/// Where the parser stopped.
struct Failure {
    /// The index of the lexeme, or the length of the input if it ended too soon.
    at: usize,
    /// The terminals that could have come, quoted as in the grammar.
    expected: Vec<String>,
}

struct Built {
    tree: Tree,
    /// The `;`s that declare nothing.
    empty_items: Vec<Span>,
    read_ahead: ReadAhead,
}

fn run(tokens: &[Token], terminals: &[Terminal], words: &Words) -> Result<Built, Failure> {
    let mut builder = Builder::new(tokens, terminals, words);
    let input = shortcut::input(&mut builder);
    run_on(builder, input)
}

fn run_lexemes(lexemes: &[Lexeme], words: &Words) -> Result<Built, Failure> {
    let (tokens, terminals): (Vec<_>, Vec<_>) = lexemes.iter().map(|lexeme| (lexeme.token, lexeme.terminal)).unzip();
    run(&tokens, &terminals, words)
}

fn run_on(mut builder: Builder<'_>, input: Vec<Input>) -> Result<Built, Failure> {
    let mut rest = input.iter().map(|&input| ((), input, ()));
    match generated::UnitParser::new().parse(&mut builder, rest.by_ref()) {
        Ok(()) => Ok(Built { tree: builder.tree, empty_items: builder.empty_items, read_ahead: builder.read_ahead }),
        Err(ParseError::UnrecognizedEof { expected, .. }) => Err(Failure { at: builder.terminals.len(), expected }),
        Err(error) => {
            let expected =
                if let ParseError::UnrecognizedToken { expected, .. } = error { expected } else { Vec::new() };
            let Input(_, At(at)) = input[input.len() - rest.len() - 1];
            Err(Failure { at: at as usize, expected })
        }
    }
}

/// The tree of a shader that was skipped whole.
fn abandon(tokens: &[Token]) -> Tree {
    let mut tree = Tree { skipped_names: recovery::distinct_names(tokens.iter()), depth: 1, ..Tree::default() };
    tree.items.push(tree.decls.push(Decl { kind: DeclKind::Error, span: Span::NONE }));
    tree
}
