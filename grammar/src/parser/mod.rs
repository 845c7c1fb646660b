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
use builder::Builder;
pub(crate) use lexeme::Terminal;
use lexeme::{At, Input, Lexeme, Words};
pub use nesting::{MAX_CONTROL_DEPTH, MAX_NESTING};

/// Parses preprocessed tokens. What is wrong is reported, and becomes `Error` nodes.
pub fn parse(tokens: &[Token], dialect: &Dialect, names: &Names, diagnostics: &mut Diagnostics) -> Tree {
    let (mut terminals, words) = lexeme::classify(tokens, dialect, names, diagnostics);
    angles::mark(tokens, &mut terminals, dialect, names);
    let result = nesting::bracket_depth(tokens).and_then(|brackets| {
        let built = run(tokens, &terminals, &words).or_else(|failure| {
            let lexemes = terminals.iter().zip(tokens).map(|(&terminal, &token)| Lexeme { terminal, token });
            let mut lexemes = lexemes.collect();
            let skipped_names = recovery::repair(&mut lexemes, failure, &words, dialect, names, diagnostics);
            run_lexemes(&lexemes, &words).map(|(tree, empty_items)| (Tree { skipped_names, ..tree }, empty_items))
        });
        let Ok((tree, empty_items)) = built else { return Ok(abandon(tokens)) };
        if !dialect.is_opengl_style() && dialect.version < 460 && !diagnostics.has_errors() {
            for span in empty_items {
                let error = NEWER_SYNTAX.at(span, "a lone `;` outside a function needs `#version 460`");
                diagnostics.report(error.fix("remove it", span, ""));
            }
        }
        Ok(Tree { depth: nesting::tree_depth(&tree)? + 2 * brackets, ..tree })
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

/// The tree, and the spans of the `;`s that declare nothing.
type Built = (Tree, Vec<Span>);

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
        Ok(()) => Ok((builder.tree, builder.empty_items)),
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
