//! Reads the commonest expressions ahead of the generated parser, which takes four times as long over a token.
//!
//! Most tokens of a shader are in what follows an `=`, a `return` or an `if (`. Such an expression is read here by
//! recursive descent with the grammar's own actions, and reaches the parser as one terminal. At anything unusual this
//! gives up and leaves the tokens to the parser, so the grammar alone decides what is valid.

use super::builder::Builder;
use super::lexeme::{At, Input, Terminal as T};
use crate::ast::{ExprId, ExprKind};

/// Keeps the recursion shallow.
const MAX_DEPTH: u32 = 32;

/// The parser's input. Each [`T::ReadExpression`] in it stands for the next of the builder's `read_ahead`.
pub(super) fn input(builder: &mut Builder<'_>) -> Vec<Input> {
    let terminals = builder.terminals;
    let mut input = Vec::with_capacity(terminals.len() / 2);
    // Nothing before `tried` is read twice, which keeps the time linear.
    let (mut index, mut tried) = (0, 0);
    while let Some(&terminal) = terminals.get(index) {
        input.push(Input(terminal, At(index as u32)));
        index += 1;
        let precedes_value = matches!(
            terminals[..index],
            [.., T::Assign | T::CompoundAssignment | T::Return] | [.., T::If | T::While, T::LeftParen]
        );
        if precedes_value && index >= tried {
            let mut reader = Reader { builder, terminals, next: index };
            let value = reader.whole_value();
            tried = reader.next;
            if let Some(value) = value {
                builder.read_ahead.push_back(value);
                input.push(Input(T::ReadExpression, At(index as u32)));
                index = tried;
            }
        }
    }
    input
}

struct Reader<'r, 'a> {
    builder: &'r mut Builder<'a>,
    terminals: &'a [T],
    next: usize,
}

impl Reader<'_, '_> {
    #[inline]
    fn peek(&self) -> T {
        self.terminals.get(self.next).copied().unwrap_or(T::Invalid)
    }

    #[inline]
    fn take(&mut self) -> At {
        self.next += 1;
        At(self.next as u32 - 1)
    }

    /// Leaves no trace in the builder if it fails.
    fn whole_value(&mut self) -> Option<ExprId> {
        let checkpoint = self.builder.checkpoint();
        let value = self.chain(0).filter(|_| matches!(self.peek(), T::Semicolon | T::Comma | T::RightParen));
        if value.is_none() {
            self.builder.rewind(checkpoint);
        }
        value
    }

    fn chain(&mut self, depth: u32) -> Option<ExprId> {
        let chain = self.builder.start_chain();
        loop {
            let operand = self.operand(depth)?;
            match self.peek() {
                T::Binary | T::Sign | T::Assign | T::CompoundAssignment => {
                    let op = self.take();
                    self.builder.push_infix(chain, operand, op);
                }
                T::Question => {
                    self.take();
                    let then = self.chain(depth + 1)?;
                    matches!(self.peek(), T::Colon).then(|| self.take())?;
                    self.builder.push_choice(chain, operand, then);
                }
                _ => return Some(self.builder.finish_chain(chain, operand)),
            }
        }
    }

    #[inline]
    fn operand(&mut self, depth: u32) -> Option<ExprId> {
        let (first, at) = (self.peek(), self.take());
        let mut operand = match first {
            _ if depth > MAX_DEPTH => return None,
            T::Name => self.builder.name(at),
            T::Number | T::Bool(_) => self.builder.literal(at),
            T::Sign | T::Negation | T::Step => return self.prefixed(at, depth),
            T::LeftParen => {
                let inner = self.chain(depth + 1)?;
                let close = matches!(self.peek(), T::RightParen).then(|| self.take())?;
                self.builder.parenthesize(at, inner, close)
            }
            _ => return None,
        };
        while matches!(self.peek(), T::LeftParen | T::Dot | T::LeftBracket | T::Step) {
            operand = self.postfix(operand, depth)?;
        }
        Some(operand)
    }

    #[inline(never)]
    fn prefixed(&mut self, op: At, depth: u32) -> Option<ExprId> {
        let operand = self.operand(depth + 1)?;
        Some(self.builder.prefix(op, operand))
    }

    fn postfix(&mut self, base: ExprId, depth: u32) -> Option<ExprId> {
        let (first, at) = (self.peek(), self.take());
        Some(match first {
            T::LeftParen => {
                let arguments = self.builder.start_exprs();
                let mut has_more = !matches!(self.peek(), T::RightParen);
                while has_more {
                    let argument = self.chain(depth + 1)?;
                    self.builder.push_expr(arguments, argument);
                    has_more = matches!(self.peek(), T::Comma).then(|| self.take()).is_some();
                }
                let close = matches!(self.peek(), T::RightParen).then(|| self.take())?;
                self.builder.call(base, arguments, close)
            }
            T::Dot => {
                let field = matches!(self.peek(), T::Name).then(|| self.take())?;
                self.builder.postfix(base, ExprKind::Field(base, self.builder.ident(field)), field)
            }
            T::LeftBracket => {
                let index = if matches!(self.peek(), T::RightBracket) { None } else { Some(self.chain(depth + 1)?) };
                let close = matches!(self.peek(), T::RightBracket).then(|| self.take())?;
                self.builder.postfix(base, ExprKind::Index(base, index), close)
            }
            _ => self.builder.post_step(base, at),
        })
    }
}

#[cfg(test)]
mod tests {
    use seedance_source::{Diagnostics, Names};

    use super::*;
    use crate::parser::{lexeme, run, run_on};
    use crate::scanner::tests::scan;
    use crate::{Dialect, Profile};

    const BODIES: [&str; 3] = [
        "x = - a ++ * f ( b , c [ 1 ] ) . d + ( e ? ! g : h += 2.0 ) , y = float [ ] ( ) ;",
        "if ( a < b ) return f ( ) ; while ( int i = -- j ) for ( k = 0 ; k < 2 ; k += 1 ) ;",
        "layout ( binding = 1 + n ) const int a = true ? 1 : 2 , b [ 2 ] = { c = 1 , d } ;",
    ];

    /// Each expression with its span, or where the parser stopped.
    fn outcome(source: &str, takes_shortcuts: bool) -> Result<Vec<String>, usize> {
        let (mut names, dialect) = (Names::default(), Dialect::new(460, Profile::Core));
        let tokens = scan(source, &mut names);
        let (terminals, words) = lexeme::classify(&tokens, &dialect, &names, &mut Diagnostics::default());
        let built = if takes_shortcuts {
            run(&tokens, &terminals, &words)
        } else {
            let input = terminals.iter().zip(0..).map(|(&terminal, index)| Input(terminal, At(index))).collect();
            run_on(Builder::new(&tokens, &terminals, &words), input)
        };
        let (tree, _) = built.map_err(|failure| failure.at)?;
        let describe = |expr: &crate::ast::Expr| format!("{:?} {:?}", std::mem::discriminant(&expr.kind), expr.span);
        let mut exprs = Vec::from_iter(tree.exprs.values().map(describe));
        exprs.sort();
        Ok(exprs)
    }

    #[test]
    fn shortcuts_change_neither_trees_nor_where_errors_are() {
        let mut valid = 0;
        for body in BODIES {
            let words = Vec::from_iter(body.split(' '));
            for (index, other) in (0..words.len()).flat_map(|index| words.iter().map(move |&other| (index, other))) {
                for middle in [&[][..], &[other], &[other, words[index]]] {
                    let changed = [&words[..index], middle, &words[index + 1..]].concat().join(" ");
                    let source = format!("void main() {{ {changed} }}");
                    let expected = outcome(&source, false);
                    assert_eq!(outcome(&source, true), expected, "{source}");
                    valid += usize::from(expected.is_ok());
                }
            }
        }
        assert!(valid > 300, "only {valid} of the changed statements parse");
    }
}
