//! Statements.

mod body;
mod ending;
mod hints;
mod leaving;
mod loops;
mod switch;

use seedance_grammar::ast::{ExprId, Stmt, StmtId, StmtKind};
use seedance_ir::{InstFlags, Op, Qualities, Stage, Terminator, Values};
use seedance_source::{List, Span};

pub(crate) use body::Body;
use body::Target;
pub(crate) use ending::emit_mesh_tasks;

use crate::checker::{Checked, Checker};
use crate::codes;
use crate::expr::store_flags;

impl Checker<'_> {
    fn statement(&mut self, id: StmtId) {
        self.hinted_statement(id, InstFlags::empty());
    }

    fn hinted_statement(&mut self, id: StmtId, hint: InstFlags) {
        let Stmt { kind, span } = self.tree.stmts[id];
        match kind {
            StmtKind::Empty => {}
            StmtKind::Expr(expr) if self.leaves_fragment(expr) => {}
            StmtKind::Expr(expr) => self.expression_statement(expr),
            StmtKind::Decl(decl) => self.declaration(decl),
            StmtKind::Block(statements) => self.scoped(span, |checker| checker.statements(statements)),
            StmtKind::If { condition, then, otherwise } => self.if_statement(condition, then, otherwise, hint, span),
            StmtKind::Switch { selector, body } => self.switch(selector, body, hint, span),
            StmtKind::While { condition, body } => {
                self.scoped(span, |checker| checker.test_first_loop(Some(condition), None, body, hint, span))
            }
            StmtKind::For { init, condition, step, body } => self.scoped(span, |checker| {
                checker.statement(init);
                checker.test_first_loop(condition, step, body, hint, span);
            }),
            StmtKind::DoWhile { body, condition } => self.do_while(body, condition, hint, span),
            StmtKind::Label(_) => self.misplaced(span, "a `case` or `default` label must stand directly in a switch"),
            StmtKind::Break => self.break_statement(span),
            StmtKind::Continue => self.continue_statement(span),
            StmtKind::Return(value) => self.return_statement(value, span),
            StmtKind::Discard if self.stage() == Stage::Fragment => self.exit(Terminator::Discard, &[], span),
            StmtKind::Discard => self.misplaced(span, "only a fragment shader can `discard`"),
            StmtKind::Attributed(attributes, inner) => {
                let hint = hint | self.control_hint(attributes, inner);
                self.hinted_statement(inner, hint);
            }
            // It may have been the `return`.
            StmtKind::Error => self.body.has_return = true,
        }
    }

    pub(crate) fn statements(&mut self, statements: List<StmtId>) {
        for &statement in &self.tree.stmt_lists[statements] {
            self.statement(statement);
        }
    }

    /// A statement that shares the current scope even if it is in braces.
    pub(crate) fn statement_in_this_scope(&mut self, id: StmtId) {
        match self.tree.stmts[id].kind {
            StmtKind::Block(statements) => self.statements(statements),
            _ => self.statement(id),
        }
    }

    fn expression_statement(&mut self, expr: ExprId) {
        if self.as_ident(expr).is_some_and(|word| self.ray_jump(word)) {
            return;
        }
        self.body.statement = self.span_of(expr);
        // `float;` declares nothing, and is allowed to.
        match self.type_in_expression(expr) {
            Some(Ok(ty)) => self.check_empty_declaration(ty, self.span_of(expr)),
            Some(Err(_)) => {}
            None => drop(self.operand(expr)),
        }
    }

    fn misplaced(&mut self, span: Span, message: &str) {
        self.report(codes::MISPLACED_STATEMENT.at(span, message));
    }

    fn if_statement(
        &mut self,
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
        hint: InstFlags,
        span: Span,
    ) {
        let condition = self.condition(condition);
        let [(then, then_goes_on), (otherwise, otherwise_goes_on)] = [Some(then), otherwise].map(|arm| {
            self.in_new_block(span, |checker| {
                if let Some(arm) = arm {
                    checker.scoped(checker.tree.stmts[arm].span, |checker| checker.statement_in_this_scope(arm));
                }
                checker.close_block(Terminator::Yield, span)
            })
        });
        if let Ok(condition) = condition {
            self.push_region(Op::If { then, otherwise }, &[condition.value], hint, span);
        }
        if !then_goes_on && !otherwise_goes_on {
            self.exit(Terminator::Unreachable, &[], span);
        }
    }

    fn break_statement(&mut self, span: Span) {
        match self.body.targets.last() {
            Some(Target::Loop { .. }) => self.exit(Terminator::BreakLoop, &[], span),
            Some(Target::Switch) => self.exit(Terminator::BreakSwitch, &[], span),
            None => self.misplaced(span, "`break` must be inside a loop or a switch"),
        }
    }

    fn continue_statement(&mut self, span: Span) {
        match self.body.targets.iter_mut().rfind(|target| **target != Target::Switch) {
            Some(target) => {
                *target = Target::Loop { is_continued: true };
                self.exit(Terminator::Continue, &[], span);
            }
            None => self.misplaced(span, "`continue` must be inside a loop"),
        }
    }

    fn return_statement(&mut self, value: Option<ExprId>, span: Span) {
        self.body.has_return = true;
        let value = self.returned_value(value, span).unwrap_or_default();
        self.leave_function(value, span);
    }

    fn returned_value(&mut self, value: Option<ExprId>, span: Span) -> Checked<Option<seedance_ir::Value>> {
        let Some(signature) = self.body.signature.map(|id| &self.functions[id]) else {
            // The function's header had an error, so what it should return is not known.
            value.map(|value| self.operand(value)).transpose()?;
            return Err(self.reported());
        };
        let (result, declared) = (signature.result, signature.result_span);
        match (value, result) {
            (None, None) => Ok(None),
            (Some(expr), Some(ty)) => {
                let (value, span) = (self.rvalue(expr)?, self.span_of(expr));
                if !self.converts(value.ty, ty) {
                    return self.fail(self.mismatch(ty, value.ty, span).also(declared, "the result is declared here"));
                }
                self.coerce(value, ty, span).map(|value| Some(value.value))
            }
            (Some(expr), None) => {
                self.operand(expr)?;
                let diagnostic = codes::BAD_RETURN.at(self.span_of(expr), "a `void` function cannot return a value");
                self.fail(diagnostic.also(declared, "declared `void` here"))
            }
            (None, Some(ty)) => {
                let diagnostic = codes::BAD_RETURN.at(span, format!("this `return` needs a `{}`", self.type_name(ty)));
                self.fail(diagnostic.also(declared, "the result is declared here"))
            }
        }
    }

    /// Returns `value` and the `out` parameters.
    pub(crate) fn leave_function(&mut self, value: Option<seedance_ir::Value>, span: Span) {
        let mut results: Values = value.into_iter().collect();
        for position in 0..self.body.outputs.len() {
            let place = self.place_of(self.body.outputs[position]);
            results.push(self.load(&place, span).value);
        }
        let qualities = self.body.signature.map_or(Qualities::empty(), |id| self.functions[id].result_qualities);
        self.exit_with(Terminator::Return, &results, store_flags(qualities), span);
    }
}
