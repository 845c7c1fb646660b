//! Reads the commonest statements and expressions ahead of the generated parser, which takes four times as long over a
//! token.
//!
//! Most tokens of a shader are in simple statements, or follow an `=`, a `return` or an `if (`. Those are read here by
//! recursive descent with the grammar's own actions, and reach the parser as one terminal. At anything unusual this
//! gives up and leaves the tokens to the parser, so the grammar alone decides what is valid.

use seedance_source::List;

use super::builder::Builder;
use super::lexeme::{At, Input, Terminal as T};
use crate::ast::{ExprId, ExprKind, StmtId, StmtKind};

/// Keeps the recursion shallow, and what is read far within the limits on nesting.
const MAX_HEIGHT: u32 = 64;

/// The parser's input. Each "read" terminal in it stands for the next of its kind in the builder's `read_ahead`.
pub(super) fn input(builder: &mut Builder<'_>) -> Vec<Input> {
    let terminals = builder.terminals;
    let mut input = Vec::with_capacity(terminals.len() / 4);
    let mut reader = Reader { builder, terminals, next: 0 };
    let (mut brackets, mut last) = (Brackets::default(), T::Invalid);
    // A token is read at most as part of one statement and of one value, which keeps the time linear.
    let mut has_given_up = false;
    while reader.next < terminals.len() {
        let at = At(reader.next as u32);
        let precedes_value = matches!(
            terminals[..reader.next],
            [.., T::Assign | T::CompoundAssignment | T::Return] | [.., T::If | T::While, T::LeftParen]
        );
        let read = if brackets.is_at_statement {
            reader.attempt(Reader::statement).map(|statement| {
                reader.builder.read_ahead.statements.push_back(statement);
                T::ReadStatement
            })
        } else if precedes_value && !has_given_up {
            let value = reader.attempt(Reader::value);
            reader.builder.read_ahead.values.extend(value);
            has_given_up = value.is_none();
            value.map(|_| T::ReadExpression)
        } else {
            None
        };
        let terminal = read.unwrap_or_else(|| terminals[reader.take().0 as usize]);
        has_given_up &= terminal != T::Semicolon;
        brackets.pass(last, terminal);
        input.push(Input(terminal, at));
        last = terminal;
    }
    builder.read_ahead.nodes = builder.tree.exprs.len();
    input
}

/// Finds where statements start. It needs to be right only up to the first syntax error.
#[derive(Default)]
struct Brackets {
    /// The open braces that hold statements.
    blocks: u32,
    /// The other brackets that are open, all of them inside those.
    others: u32,
    is_at_statement: bool,
}

impl Brackets {
    #[inline]
    fn pass(&mut self, last: T, terminal: T) {
        let mut is_boundary = matches!(terminal, T::Semicolon | T::ReadStatement);
        match terminal {
            T::LeftBrace
                if self.is_at_statement
                    || (self.others == 0 && matches!(last, T::RightParen | T::Else | T::Do | T::Colon)) =>
            {
                (self.blocks, is_boundary) = (self.blocks + 1, true);
            }
            T::RightBrace if self.others == 0 => (self.blocks, is_boundary) = (self.blocks.saturating_sub(1), true),
            T::LeftBrace | T::LeftParen | T::LeftBracket => self.others += 1,
            T::RightBrace | T::RightParen | T::RightBracket => self.others = self.others.saturating_sub(1),
            _ => {}
        }
        self.is_at_statement = is_boundary && self.blocks > 0 && self.others == 0;
    }
}

#[derive(Clone, Copy)]
struct Read {
    expr: ExprId,
    /// An upper bound.
    height: u32,
}

struct Reader<'r, 'a> {
    builder: &'r mut Builder<'a>,
    terminals: &'a [T],
    next: usize,
}

impl Reader<'_, '_> {
    #[inline]
    fn peek(&self) -> &T {
        self.terminals.get(self.next).unwrap_or(&T::Invalid)
    }

    #[inline]
    fn take(&mut self) -> At {
        self.next += 1;
        At(self.next as u32 - 1)
    }

    /// Leaves no trace if `read` fails.
    #[inline]
    fn attempt<R>(&mut self, read: impl FnOnce(&mut Self) -> Option<R>) -> Option<R> {
        let (start, checkpoint) = (self.next, self.builder.checkpoint());
        let result = read(self);
        if result.is_none() {
            self.builder.rewind(checkpoint);
            self.next = start;
        }
        result
    }

    /// `a = b;`, `return a;` or `const T a = b;`
    fn statement(&mut self) -> Option<StmtId> {
        let rest = &self.terminals[self.next..];
        let keywords = rest.iter().take_while(|it| matches!(it, T::Qualifier(_) | T::PrecisionQualifier(_))).count();
        match rest[keywords..] {
            [T::Name, T::Name, T::Assign | T::Semicolon, ..] => self.declaration(keywords),
            [T::Name, ..] if keywords == 0 => {
                let (expr, end) = (self.value()?, self.semicolon()?);
                Some(self.builder.expr_stmt(expr, end))
            }
            [T::Return, ..] if keywords == 0 => {
                let (start, value, end) = (self.take(), self.value()?, self.semicolon()?);
                Some(self.builder.stmt(start, StmtKind::Return(Some(value)), end))
            }
            _ => None,
        }
    }

    fn declaration(&mut self, keywords: usize) -> Option<StmtId> {
        let start = self.next as u32;
        self.next += keywords;
        let (ty, name) = (self.take(), self.take());
        let initializer = match matches!(self.peek(), T::Assign).then(|| self.take()) {
            Some(_) => Some(self.value()?),
            None => None,
        };
        let (end, builder) = (self.semicolon()?, &mut *self.builder);
        let mut draft = builder.named_type(ty);
        if keywords > 0 {
            let qualifiers = builder.qualifier_draft(At(start));
            (start..ty.0).for_each(|keyword| _ = builder.push_keyword(qualifiers, At(keyword)));
            draft = builder.qualify(qualifiers, draft);
        }
        builder.declare(draft, name, List::EMPTY, initializer);
        let decl = builder.variables(draft, end);
        builder.drafts.truncate(builder.drafts.len() - 1 - usize::from(keywords > 0));
        Some(builder.decl_stmt(decl))
    }

    fn semicolon(&mut self) -> Option<At> {
        matches!(self.peek(), T::Semicolon).then(|| self.take())
    }

    fn value(&mut self) -> Option<ExprId> {
        let Read { expr, height } = self.chain(0)?;
        (height <= MAX_HEIGHT && matches!(self.peek(), T::Semicolon | T::Comma | T::RightParen)).then(|| {
            self.builder.read_ahead.height = self.builder.read_ahead.height.max(height);
            expr
        })
    }

    #[inline(always)]
    fn chain(&mut self, depth: u32) -> Option<Read> {
        let first = self.operand(depth)?;
        match self.peek() {
            T::Binary | T::Sign | T::Assign | T::CompoundAssignment | T::Question => self.rest_of_chain(first, depth),
            _ => Some(first),
        }
    }

    #[inline(never)]
    fn rest_of_chain(&mut self, mut operand: Read, depth: u32) -> Option<Read> {
        let (chain, mut height) = (self.builder.start_chain(), 0);
        // An operand lies under the operators that wait for it, and under those that take the result as their left side.
        const AS_LEFT_SIDE: u32 = 2;
        loop {
            let above = self.builder.waiting(chain) + AS_LEFT_SIDE;
            height = height.max(operand.height + above);
            match self.peek() {
                T::Binary | T::Sign | T::Assign | T::CompoundAssignment => {
                    let op = self.take();
                    self.builder.push_infix(chain, operand.expr, op);
                }
                T::Question => {
                    self.take();
                    let then = self.chain(deeper(depth)?)?;
                    height = height.max(then.height + above);
                    matches!(self.peek(), T::Colon).then(|| self.take())?;
                    self.builder.push_choice(chain, operand.expr, then.expr);
                }
                _ => return Some(Read { expr: self.builder.finish_chain(chain, operand.expr), height }),
            }
            operand = self.operand(depth)?;
        }
    }

    #[inline(always)]
    fn operand(&mut self, depth: u32) -> Option<Read> {
        let (first, at) = (*self.peek(), self.take());
        let mut operand = match first {
            T::Name => Read { expr: self.builder.name(at), height: 1 },
            T::Number | T::Bool(_) => Read { expr: self.builder.literal(at), height: 1 },
            T::Sign | T::Negation | T::Step => return self.prefixed(at, depth),
            T::LeftParen => self.parenthesized(at, depth)?,
            _ => return None,
        };
        while matches!(self.peek(), T::LeftParen | T::Dot | T::LeftBracket | T::Step) {
            operand = self.postfix(operand, depth)?;
        }
        Some(operand)
    }

    #[inline(never)]
    fn prefixed(&mut self, op: At, depth: u32) -> Option<Read> {
        let operand = self.operand(deeper(depth)?)?;
        Some(Read { expr: self.builder.prefix(op, operand.expr), height: operand.height + 1 })
    }

    #[inline(never)]
    fn parenthesized(&mut self, open: At, depth: u32) -> Option<Read> {
        let inner = self.chain(deeper(depth)?)?;
        let close = matches!(self.peek(), T::RightParen).then(|| self.take())?;
        Some(Read { expr: self.builder.parenthesize(open, inner.expr, close), ..inner })
    }

    #[inline(never)]
    fn postfix(&mut self, Read { expr: base, mut height }: Read, depth: u32) -> Option<Read> {
        let (first, at, depth) = (*self.peek(), self.take(), deeper(depth)?);
        let mut below = |read: Read| {
            height = height.max(read.height);
            read.expr
        };
        let expr = match first {
            T::LeftParen => {
                let arguments = self.builder.start_exprs();
                let mut has_more = !matches!(self.peek(), T::RightParen);
                while has_more {
                    let argument = below(self.chain(depth)?);
                    self.builder.push_expr(arguments, argument);
                    has_more = matches!(self.peek(), T::Comma).then(|| self.take()).is_some();
                }
                let close = matches!(self.peek(), T::RightParen).then(|| self.take())?;
                self.builder.call(base, arguments, close)
            }
            T::Dot => {
                let field = matches!(self.peek(), T::Name).then(|| self.take())?;
                self.builder.field(base, field)
            }
            T::LeftBracket => {
                let index = if matches!(self.peek(), T::RightBracket) { None } else { Some(below(self.chain(depth)?)) };
                let close = matches!(self.peek(), T::RightBracket).then(|| self.take())?;
                self.builder.postfix(base, ExprKind::Index(base, index), close)
            }
            _ => self.builder.post_step(base, at),
        };
        Some(Read { expr, height: height + 1 })
    }
}

#[inline]
fn deeper(depth: u32) -> Option<u32> {
    (depth < MAX_HEIGHT).then_some(depth + 1)
}

#[cfg(test)]
mod tests {
    use std::mem::discriminant;

    use seedance_source::{Diagnostics, Names};

    use super::*;
    use crate::ast::{DeclKind, Variables};
    use crate::parser::{lexeme, run, run_on};
    use crate::scanner::tests::scan;
    use crate::{Dialect, Profile};

    const BODIES: [&str; 5] = [
        "const highp T a = b ; { T c ; c = a ; } do { f ( ) ; } while ( a ) ; return a ;",
        "struct S { T a ; } b ; T c = { d } ; switch ( a ) { case 1 : { T e ; } } if ( a ) b ; else { c ; }",
        "x = - a ++ * f ( b , c [ 1 ] ) . d + ( e ? ! g : h += 2.0 ) , y = float [ ] ( ) ;",
        "if ( a < b ) return f ( ) ; while ( int i = -- j ) for ( k = 0 ; k < 2 ; k += 1 ) ;",
        "layout ( binding = 1 + n ) const int a = true ? 1 : 2 , b [ 2 ] = { c = 1 , d } ;",
    ];

    /// Each node with its span, or where the parser stopped.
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
        let (tree, mut nodes) = (built.map_err(|failure| failure.at)?.tree, Vec::new());
        let mut describe = |kind: &dyn std::fmt::Debug, span| nodes.push(format!("{kind:?} {span:?}"));
        // The grammar first reads the type of a declaration as a name, and leaves that node behind.
        let exprs = tree.exprs.values().filter(|expr| !matches!(expr.kind, ExprKind::Name(_)));
        exprs.for_each(|expr| describe(&discriminant(&expr.kind), expr.span));
        tree.stmts.values().for_each(|stmt| describe(&discriminant(&stmt.kind), stmt.span));
        for decl in tree.decls.values() {
            describe(&discriminant(&decl.kind), decl.span);
            if let DeclKind::Variables(Variables { qualifiers, ty, declarators }) = decl.kind {
                describe(&(qualifiers.list.len(), discriminant(&ty.base)), ty.span);
                tree.declarators[declarators].iter().for_each(|it| describe(&it.initializer.is_some(), it.name.span));
            }
        }
        nodes.sort();
        Ok(nodes)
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
