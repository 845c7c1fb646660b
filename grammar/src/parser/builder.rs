//! The grammar's actions for expressions and statements.
//!
//! Lists that can nest grow on one stack for each kind of item, and move to the tree's pools when they are complete.

use std::collections::VecDeque;

use seedance_source::{Arena, Handle, List, Name, Pool, Pos, Span};

use super::lexeme::{At, Terminal, Words};
use crate::ast::*;
use crate::{Token, TokenKind};

seedance_source::handle! {
    /// A declaration that is still being read.
    pub(crate) struct Draft;
}

/// The height that one of the builder's stacks had when a list began.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark(pub(super) u32);

#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    nodes: usize,
    exprs: usize,
    pending: usize,
}

/// What `shortcut.rs` has built before the parser starts.
#[derive(Default)]
pub(super) struct ReadAhead {
    pub(super) values: VecDeque<ExprId>,
    pub(super) statements: VecDeque<StmtId>,
    /// How many of the tree's expressions that made. None of them is higher than `height`.
    pub(super) nodes: usize,
    pub(super) height: u32,
}

/// An expression stood where the type of a declaration would.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NotAType;

#[derive(Clone, Copy)]
enum Infix {
    Binary(BinaryOp),
    Assign(Option<BinaryOp>),
    /// `? then :`
    Choice(ExprId),
}

pub(crate) struct Builder<'a> {
    tokens: &'a [Token],
    pub(super) terminals: &'a [Terminal],
    words: &'a Words,
    pub(super) tree: Tree,
    pub(super) empty_items: Vec<Span>,
    /// Each with the position at which it starts.
    pub(super) drafts: Arena<Draft, (Pos, Variables)>,
    pub(super) members: Vec<Variables>,
    pub(super) last_parenthesized: Option<ExprId>,
    pub(super) read_ahead: ReadAhead,
    /// How many tokens the latest block had.
    pub(super) block_tokens: u32,
    exprs: Vec<ExprId>,
    stmts: Vec<StmtId>,
    /// Left operands, with their operators.
    pending: Vec<(ExprId, Infix)>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(tokens: &'a [Token], terminals: &'a [Terminal], words: &'a Words) -> Self {
        let len = tokens.len();
        let tree = Tree {
            exprs: Arena::with_capacity(len * 2 / 3),
            stmts: Arena::with_capacity(len / 8),
            decls: Arena::with_capacity(len / 12),
            expr_lists: Pool::with_capacity(len / 4),
            stmt_lists: Pool::with_capacity(len / 8),
            declarators: Pool::with_capacity(len / 12),
            qualifiers: Pool::with_capacity(32),
            fields: Arena::with_capacity(len / 16),
            ..Tree::default()
        };
        Self {
            tokens,
            terminals,
            words,
            tree,
            empty_items: Vec::new(),
            drafts: Arena::with_capacity(len / 8),
            members: Vec::new(),
            last_parenthesized: None,
            read_ahead: ReadAhead::default(),
            block_tokens: 0,
            exprs: Vec::with_capacity(16),
            stmts: Vec::with_capacity(32),
            pending: Vec::with_capacity(16),
        }
    }

    #[inline]
    pub(super) fn token(&self, at: At) -> &'a Token {
        &self.tokens[at.0 as usize]
    }

    #[inline]
    pub(super) fn terminal(&self, at: At) -> Terminal {
        self.terminals[at.0 as usize]
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint { nodes: self.tree.exprs.len(), exprs: self.exprs.len(), pending: self.pending.len() }
    }

    /// Forgets the expressions that were begun since `checkpoint`.
    pub(super) fn rewind(&mut self, checkpoint: Checkpoint) {
        self.tree.exprs.truncate(checkpoint.nodes);
        self.exprs.truncate(checkpoint.exprs);
        self.pending.truncate(checkpoint.pending);
        self.last_parenthesized = None;
    }

    pub(super) fn read_expression(&mut self, _: At) -> ExprId {
        self.read_ahead.values.pop_front().expect("there is one for each terminal")
    }

    pub(super) fn read_statement(&mut self, _: At) -> StmtId {
        self.read_ahead.statements.pop_front().expect("there is one for each terminal")
    }

    #[inline]
    pub(super) fn span(&self, at: At) -> Span {
        self.token(at).span
    }

    #[inline]
    pub(super) fn ident(&self, at: At) -> Ident {
        let token = self.token(at);
        Ident { name: token.name.unwrap_or(Name::from_index(0)), span: token.span }
    }

    #[inline]
    fn expr(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.tree.exprs.push(Expr { kind, span })
    }

    #[inline]
    pub(super) fn name(&mut self, at: At) -> ExprId {
        let Ident { name, span } = self.ident(at);
        self.expr(ExprKind::Name(name), span)
    }

    #[inline]
    pub(super) fn literal(&mut self, at: At) -> ExprId {
        let Ident { name, span } = self.ident(at);
        self.expr(self.words.literal_ids[name].map_or(ExprKind::Error, ExprKind::Literal), span)
    }

    pub(super) fn bad_expr(&mut self, at: At) -> ExprId {
        self.expr(ExprKind::Error, self.span(at))
    }

    pub(super) fn string(&mut self, at: At) -> ExprId {
        self.expr(ExprKind::String(self.ident(at).name), self.span(at))
    }

    pub(super) fn parenthesize(&mut self, open: At, inner: ExprId, close: At) -> ExprId {
        self.tree.exprs[inner].span = self.span(open).to(self.span(close));
        self.last_parenthesized = Some(inner);
        inner
    }

    #[inline]
    pub(super) fn postfix(&mut self, base: ExprId, kind: ExprKind, end: At) -> ExprId {
        self.expr(kind, self.tree.exprs[base].span.to(self.span(end)))
    }

    #[inline]
    pub(super) fn field(&mut self, base: ExprId, name: At) -> ExprId {
        let field = self.tree.fields.push(self.ident(name));
        self.postfix(base, ExprKind::Field(base, field), name)
    }

    #[inline]
    pub(super) fn call(&mut self, callee: ExprId, arguments: Mark, end: At) -> ExprId {
        let arguments = self.finish_exprs(arguments);
        self.postfix(callee, ExprKind::Call(callee, arguments), end)
    }

    pub(super) fn generic(&mut self, name: At, arguments: Mark, end: At) -> ExprId {
        let kind = ExprKind::Generic(self.ident(name).name, self.finish_exprs(arguments));
        self.expr(kind, self.span(name).to(self.span(end)))
    }

    pub(super) fn post_step(&mut self, operand: ExprId, op: At) -> ExprId {
        let step = if self.token(op).kind == TokenKind::PlusPlus { Step::PostIncrement } else { Step::PostDecrement };
        self.postfix(operand, ExprKind::Step(step, operand), op)
    }

    pub(super) fn prefix(&mut self, op: At, operand: ExprId) -> ExprId {
        let kind = match self.token(op).kind {
            TokenKind::PlusPlus => ExprKind::Step(Step::PreIncrement, operand),
            TokenKind::MinusMinus => ExprKind::Step(Step::PreDecrement, operand),
            TokenKind::Plus => ExprKind::Unary(UnaryOp::Plus, operand),
            TokenKind::Minus => ExprKind::Unary(UnaryOp::Minus, operand),
            TokenKind::Bang => ExprKind::Unary(UnaryOp::Not, operand),
            _ => ExprKind::Unary(UnaryOp::Complement, operand),
        };
        self.expr(kind, self.span(op).to(self.tree.exprs[operand].span))
    }

    pub(super) fn sequence(&mut self, first: ExprId, second: ExprId) -> ExprId {
        self.expr(ExprKind::Sequence(first, second), self.tree.exprs[first].span.to(self.tree.exprs[second].span))
    }

    pub(super) fn braces(&mut self, open: At, elements: Mark, close: At) -> ExprId {
        let elements = self.finish_exprs(elements);
        self.expr(ExprKind::Braces(elements), self.span(open).to(self.span(close)))
    }

    pub(super) fn empty_braces(&mut self, open: At, close: At) -> ExprId {
        self.expr(ExprKind::Braces(List::EMPTY), self.span(open).to(self.span(close)))
    }

    pub(super) fn start_exprs(&self) -> Mark {
        Mark(self.exprs.len() as u32)
    }

    #[inline]
    pub(super) fn first_expr(&mut self, expr: ExprId) -> Mark {
        self.push_expr(self.start_exprs(), expr)
    }

    #[inline]
    pub(super) fn push_expr(&mut self, list: Mark, expr: ExprId) -> Mark {
        self.exprs.push(expr);
        list
    }

    #[inline]
    pub(super) fn finish_exprs(&mut self, list: Mark) -> List<ExprId> {
        let finished = self.tree.expr_lists.add_few(&self.exprs[list.0 as usize..]);
        self.exprs.truncate(list.0 as usize);
        finished
    }

    pub(super) fn start_chain(&self) -> Mark {
        Mark(self.pending.len() as u32)
    }

    /// How many operators of `chain` wait for their right side.
    #[inline]
    pub(super) fn waiting(&self, chain: Mark) -> u32 {
        self.pending.len() as u32 - chain.0
    }

    pub(super) fn push_infix(&mut self, chain: Mark, left: ExprId, op: At) -> Mark {
        let kind = self.token(op).kind;
        let entry = match kind.binary_op() {
            Some(op) => (self.fold(chain, left, op.precedence()), Infix::Binary(op)),
            None => (self.fold(chain, left, 1), Infix::Assign(kind.assignment_op())),
        };
        self.pending.push(entry);
        chain
    }

    pub(super) fn push_choice(&mut self, chain: Mark, left: ExprId, then: ExprId) -> Mark {
        let condition = self.fold(chain, left, 1);
        self.pending.push((condition, Infix::Choice(then)));
        chain
    }

    #[inline]
    pub(super) fn finish_chain(&mut self, chain: Mark, last: ExprId) -> ExprId {
        if self.pending.len() == chain.0 as usize { last } else { self.fold(chain, last, 0) }
    }

    /// The shunting-yard step: applies the pending operators of at least `precedence` to `right`. Assignments and
    /// `?:` have precedence 0 and wait for the end of the chain, which groups them from the right.
    #[inline]
    fn fold(&mut self, chain: Mark, mut right: ExprId, precedence: u8) -> ExprId {
        while let Some(&(left, infix)) = self.pending[chain.0 as usize..].last() {
            let kind = match infix {
                Infix::Binary(op) if op.precedence() >= precedence => ExprKind::Binary(op, left, right),
                Infix::Assign(op) if precedence == 0 => ExprKind::Assign(op, left, right),
                Infix::Choice(then) if precedence == 0 => ExprKind::Conditional(left, then, right),
                _ => break,
            };
            self.pending.pop();
            right = self.expr(kind, self.tree.exprs[left].span.to(self.tree.exprs[right].span));
        }
        right
    }

    pub(super) fn stmt(&mut self, start: At, kind: StmtKind, end: At) -> StmtId {
        self.tree.stmts.push(Stmt { kind, span: self.span(start).to(self.span(end)) })
    }

    /// A statement that ends in the statement `last`.
    pub(super) fn nesting_stmt(&mut self, start: At, kind: StmtKind, last: StmtId) -> StmtId {
        self.tree.stmts.push(Stmt { kind, span: self.span(start).to(self.tree.stmts[last].span) })
    }

    pub(super) fn expr_stmt(&mut self, expr: ExprId, end: At) -> StmtId {
        self.tree.stmts.push(Stmt { kind: StmtKind::Expr(expr), span: self.tree.exprs[expr].span.to(self.span(end)) })
    }

    pub(super) fn decl_stmt(&mut self, decl: DeclId) -> StmtId {
        self.tree.stmts.push(Stmt { kind: StmtKind::Decl(decl), span: self.tree.decls[decl].span })
    }

    pub(super) fn if_stmt(&mut self, start: At, condition: ExprId, then: StmtId, otherwise: Option<StmtId>) -> StmtId {
        self.nesting_stmt(start, StmtKind::If { condition, then, otherwise }, otherwise.unwrap_or(then))
    }

    /// Turns `block` into the `switch` whose body it is.
    pub(super) fn switch(&mut self, start: At, selector: ExprId, block: StmtId) -> StmtId {
        let Stmt { kind: StmtKind::Block(body), span } = self.tree.stmts[block] else { return block };
        self.tree.stmts[block] = Stmt { kind: StmtKind::Switch { selector, body }, span: self.span(start).to(span) };
        block
    }

    pub(super) fn attribute_stmt(&mut self, attributes: List<Attribute>, stmt: StmtId) -> StmtId {
        let Stmt { kind, span } = self.tree.stmts[stmt];
        let kind = match kind {
            StmtKind::Decl(decl) => StmtKind::Decl(self.attribute_decl(attributes, decl)),
            StmtKind::Attributed(later, inner) => StmtKind::Attributed(self.join_attributes(attributes, later), inner),
            _ => return self.tree.stmts.push(Stmt { kind: StmtKind::Attributed(attributes, stmt), span }),
        };
        self.tree.stmts[stmt].kind = kind;
        stmt
    }

    pub(super) fn start_block(&self) -> Mark {
        Mark(self.stmts.len() as u32)
    }

    pub(super) fn push_stmt(&mut self, stmt: StmtId) {
        self.stmts.push(stmt);
    }

    pub(super) fn finish_block(&mut self, (open, list): (At, Mark), close: At) -> StmtId {
        let stmts = self.tree.stmt_lists.add(self.stmts.drain(list.0 as usize..));
        self.block_tokens = close.0 - open.0;
        self.stmt(open, StmtKind::Block(stmts), close)
    }
}
