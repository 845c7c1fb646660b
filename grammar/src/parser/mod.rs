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
    let (mut lexemes, words) = lexeme::classify(tokens, dialect, names, diagnostics);
    angles::mark(&mut lexemes, dialect, names);
    let result = nesting::bracket_depth(&lexemes).and_then(|brackets| {
        let built = run(&lexemes, &words).or_else(|_| {
            let skipped_names = recovery::repair(&mut lexemes, &words, dialect, names, diagnostics);
            run(&lexemes, &words).map(|(tree, empty_items)| (Tree { skipped_names, ..tree }, empty_items))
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
fn run(lexemes: &[Lexeme], words: &Words) -> Result<(Tree, Vec<Span>), Failure> {
    let mut builder = Builder::new(lexemes, words);
    let mut input =
        lexemes.iter().enumerate().map(|(index, lexeme)| ((), Input(lexeme.terminal, At(index as u32)), ()));
    match generated::UnitParser::new().parse(&mut builder, input.by_ref()) {
        Ok(()) => Ok((builder.tree, builder.empty_items)),
        Err(ParseError::UnrecognizedEof { expected, .. }) => Err(Failure { at: lexemes.len(), expected }),
        Err(error) => {
            let expected =
                if let ParseError::UnrecognizedToken { expected, .. } = error { expected } else { Vec::new() };
            Err(Failure { at: lexemes.len() - input.len() - 1, expected })
        }
    }
}

/// The tree of a shader that was skipped whole.
fn abandon(tokens: &[Token]) -> Tree {
    let mut tree = Tree { skipped_names: recovery::distinct_names(tokens.iter()), depth: 1, ..Tree::default() };
    tree.items.push(tree.decls.push(Decl { kind: DeclKind::Error, span: Span::NONE }));
    tree
}
