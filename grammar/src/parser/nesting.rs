//! The limits on nesting, which let later stages recurse over the tree.
//!
//! The parser's stack is on the heap and a node is stored after its children, so nothing here recurses.

use seedance_source::{Diagnostic, Handle, Span};

use super::builder::ReadAhead;
use crate::ast::*;
use crate::codes::TOO_DEEP;
use crate::{Token, TokenKind};

/// The limit for brackets, blocks, array dimensions, macro calls and chains of operators.
pub const MAX_NESTING: u32 = 256;

/// SPIR-V's limit on the nesting of control flow.
pub const MAX_CONTROL_DEPTH: u32 = 1023;

/// The limit for all kinds of nesting in one expression together.
const MAX_EXPRESSION_DEPTH: u32 = 4096;

pub(super) struct TooDeep {
    what: &'static str,
    limit: u32,
    span: Span,
}

impl TooDeep {
    pub(super) fn diagnostic(&self) -> Diagnostic {
        TOO_DEEP.at(self.span, format!("the nesting of {} is deeper than the limit of {}", self.what, self.limit))
    }
}

#[inline]
fn within(depth: u32, limit: u32, what: &'static str, span: Span) -> Result<u32, TooDeep> {
    if depth <= limit { Ok(depth) } else { Err(TooDeep { what, limit, span }) }
}

/// What each kind of token adds to the depth of brackets, and of braces.
const STEPS: [[i32; 2]; TokenKind::ALL.len()] = {
    use TokenKind::*;
    let mut steps = [[0, 0]; TokenKind::ALL.len()];
    (steps[LeftParen as usize], steps[LeftBracket as usize], steps[LeftBrace as usize]) = ([1, 0], [1, 0], [0, 1]);
    (steps[RightParen as usize], steps[RightBracket as usize], steps[RightBrace as usize]) =
        ([-1, 0], [-1, 0], [0, -1]);
    steps
};

/// The greatest depth of braces.
pub(super) fn bracket_depth(tokens: &[Token]) -> Result<u32, TooDeep> {
    let (mut brackets, mut braces, mut deepest) = (0, 0, 0);
    for token in tokens {
        // Which token comes next is hard to predict, so this counts without branching.
        let [bracket, brace] = STEPS[token.kind as usize];
        (brackets, braces) = (brackets + bracket, braces + brace);
        if brackets as u32 > MAX_NESTING || braces as u32 > deepest {
            (brackets, braces) = (i32::max(brackets, 0), i32::max(braces, 0));
            within(brackets as u32, MAX_NESTING, "brackets", token.span)?;
            deepest = deepest.max(within(braces as u32, MAX_NESTING, "braces", token.span)?);
        }
    }
    Ok(deepest)
}

/// The depth of the deepest statement plus that of the deepest expression.
pub(super) fn tree_depth(tree: &Tree, read_ahead: &ReadAhead) -> Result<u32, TooDeep> {
    check_dimensions(tree)?;
    Ok(statement_depth(tree)? + expression_depth(tree, read_ahead)? + 1)
}

fn check_dimensions(tree: &Tree) -> Result<(), TooDeep> {
    if tree.dimensions.len() <= MAX_NESTING as usize {
        return Ok(());
    }
    let check = |ty: TypeSpec, more: usize| {
        within((ty.dimensions.len() + more) as u32, MAX_NESTING, "array dimensions", ty.span).map(drop)
    };
    let variables = |variables: &Variables| {
        let most = tree.declarators[variables.declarators].iter().map(|declarator| declarator.dimensions.len()).max();
        check(variables.ty, most.unwrap_or(0))
    };
    tree.structs.values().flat_map(|definition| &tree.members[definition.members]).try_for_each(variables)?;
    tree.decls.values().try_for_each(|decl| match &decl.kind {
        DeclKind::Variables(declared) => variables(declared),
        DeclKind::Block { members, instance, .. } => {
            within(
                instance.map_or(0, |instance| instance.dimensions.len() as u32),
                MAX_NESTING,
                "array dimensions",
                decl.span,
            )?;
            tree.members[*members].iter().try_for_each(variables)
        }
        DeclKind::Function(function) => {
            check(function.result, 0)?;
            tree.params[function.params].iter().try_for_each(|param| check(param.ty, param.dimensions.len()))
        }
        DeclKind::Precision(_, ty) => check(*ty, 0),
        DeclKind::Defaults(_) | DeclKind::Requalify(..) | DeclKind::Error => Ok(()),
    })
}

/// Operators that follow one another without brackets.
#[derive(Clone, Copy, PartialEq)]
enum Chain {
    None,
    /// Grouped from the left, which does not count as nesting.
    Binary,
    Sequence,
    Prefix,
    Postfix,
    /// Assignments and `?:`.
    Right,
}

#[derive(Clone, Copy)]
struct Depth {
    height: u32,
    chain: Chain,
    length: u16,
}

/// What was read ahead is far within the limits, and is not measured again.
fn expression_depth(tree: &Tree, read_ahead: &ReadAhead) -> Result<u32, TooDeep> {
    let mut depths: Vec<Depth> = Vec::with_capacity(tree.exprs.len() - read_ahead.nodes);
    let mut deepest = read_ahead.height;
    for expr in tree.exprs.values().skip(read_ahead.nodes) {
        let depth = |id: ExprId| match id.index().checked_sub(read_ahead.nodes) {
            Some(index) => depths[index],
            None => Depth { height: read_ahead.height, chain: Chain::None, length: 0 },
        };
        let height = |id| depth(id).height;
        let tallest = |list| tree.expr_lists[list].iter().map(|&id| height(id)).max().unwrap_or(0);
        // The child that continues the chain, and the height of the others.
        let (chain, next, others) = match expr.kind {
            ExprKind::Braces(elements) if !elements.is_empty() => {
                (Chain::None, tree.expr_lists[elements][0], tallest(elements))
            }
            ExprKind::Name(_) | ExprKind::Literal(_) | ExprKind::String(_) | ExprKind::Braces(_) | ExprKind::Error => {
                depths.push(Depth { height: 1, chain: Chain::None, length: 0 });
                continue;
            }
            ExprKind::Generic(_, arguments) => (Chain::None, tree.expr_lists[arguments][0], tallest(arguments)),
            ExprKind::Binary(_, left, right) => (Chain::Binary, left, height(right)),
            ExprKind::Sequence(left, right) => (Chain::Sequence, left, height(right)),
            ExprKind::Unary(_, operand) | ExprKind::Step(_, operand) => (Chain::Prefix, operand, 0),
            ExprKind::Assign(_, target, value) => (Chain::Right, value, height(target)),
            ExprKind::Conditional(condition, then, otherwise) => {
                let (short, long) =
                    if height(then) > height(otherwise) { (otherwise, then) } else { (then, otherwise) };
                (Chain::Right, long, height(condition).max(height(short)))
            }
            ExprKind::Index(base, index) => (Chain::Postfix, base, index.map_or(0, height)),
            ExprKind::Field(base, _) => (Chain::Postfix, base, 0),
            ExprKind::Call(callee, arguments) => (Chain::Postfix, callee, tallest(arguments)),
        };
        let next = depth(next);
        let (height, length) = match chain {
            _ if chain != next.chain => (next.height.max(others) + 1, 1),
            Chain::Binary | Chain::Sequence => (next.height.max(others + 1), 1),
            _ => (next.height.max(others) + 1, next.length + 1),
        };
        within(length.into(), MAX_NESTING, "operators", expr.span)?;
        deepest = deepest.max(within(height, MAX_EXPRESSION_DEPTH, "this expression", expr.span)?);
        depths.push(Depth { height, chain, length });
    }
    Ok(deepest.max(1))
}

fn statement_depth(tree: &Tree) -> Result<u32, TooDeep> {
    // The height of each statement, counting all statements and counting control flow alone.
    let mut depths: Vec<(u32, u32)> = Vec::with_capacity(tree.stmts.len());
    let mut deepest = 0;
    for stmt in tree.stmts.values() {
        let tallest =
            |ids: &[StmtId]| ids.iter().map(|id| depths[id.index()]).fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)));
        let ((height, control), is_control) = match stmt.kind {
            StmtKind::Block(body) => (tallest(&tree.stmt_lists[body]), false),
            StmtKind::Attributed(_, inner) => (tallest(&[inner]), false),
            StmtKind::Switch { body, .. } => (tallest(&tree.stmt_lists[body]), true),
            StmtKind::If { then, otherwise, .. } => (tallest(&[then, otherwise.unwrap_or(then)]), true),
            StmtKind::While { body, .. } | StmtKind::DoWhile { body, .. } => (tallest(&[body]), true),
            StmtKind::For { init, body, .. } => (tallest(&[init, body]), true),
            _ => ((0, 0), false),
        };
        let control = within(control + u32::from(is_control), MAX_CONTROL_DEPTH, "control flow", stmt.span)?;
        depths.push((height + 1, control));
        deepest = deepest.max(height + 1);
    }
    Ok(deepest)
}
