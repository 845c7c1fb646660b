//! `for`, `while` and `do`.

use seedance_grammar::ast::{Condition, DeclId, DeclKind, ExprId, StmtId};
use seedance_ir::{InstFlags, Op, Terminator, Type, Value};
use seedance_source::Span;

use super::body::Target;
use crate::checker::{Checked, Checker};
use crate::scope::Symbol;

impl Checker<'_> {
    /// `while`, and `for` after its first statement. The header and the body share a scope, which the caller opens.
    pub(super) fn test_first_loop(
        &mut self,
        condition: Option<Condition>,
        step: Option<ExprId>,
        statement: StmtId,
        hint: InstFlags,
        span: Span,
    ) {
        let outside = self.body.block;
        let (body, continuing) = self.in_new_block(span, |checker| {
            // The step can name a variable that the condition declares, so that must outlive the body.
            checker.body.outer_block = Some(outside);
            if let Some(Ok(goes_on)) = condition.map(|condition| checker.loop_condition(condition)) {
                checker.break_unless(goes_on, span);
            }
            checker.body.outer_block = None;
            let continuing = checker.body.function.add_block();
            checker.in_block(continuing, |checker| {
                let _ = step.map(|step| checker.operand(step));
                checker.close_block(Terminator::Repeat, span);
            });
            checker.loop_body(|checker| checker.statement_in_this_scope(statement));
            checker.close_block(Terminator::Continue, span);
            continuing
        });
        self.push_region(Op::Loop { body, continuing }, &[], hint, span);
    }

    /// The test ends the body, unless a `continue` would skip it there. Then it runs in the continuing block,
    /// which cannot break, so it sets a flag that the next round starts by testing.
    pub(super) fn do_while(&mut self, statement: StmtId, condition: ExprId, hint: InstFlags, span: Span) {
        let (body, is_continued) = self.in_new_block(span, |checker| {
            let is_continued = checker.loop_body(|checker| {
                checker.scoped(checker.tree.stmts[statement].span, |checker| checker.statement_in_this_scope(statement))
            });
            if !is_continued && let Ok(goes_on) = checker.condition(condition) {
                checker.break_unless(goes_on.value, span);
            }
            checker.close_block(Terminator::Continue, span);
            is_continued
        });
        let flag = is_continued.then(|| self.prepend_flag_test(body, span));
        let (continuing, _) = self.in_new_block(span, |checker| {
            if let Some(flag) = flag
                && let Ok(goes_on) = checker.condition(condition)
            {
                checker.at(span).store(flag, goes_on.value);
            }
            checker.close_block(Terminator::Repeat, span)
        });
        self.push_region(Op::Loop { body, continuing }, &[], hint, span);
    }

    /// Makes a flag that starts true, and has `body` start by breaking if it is not.
    fn prepend_flag_test(&mut self, body: seedance_ir::Block, span: Span) -> Value {
        let initially = self.module.constants.bool(true).into();
        let mut builder = self.at(span);
        let flag = builder.variable(None, Type::BOOL);
        builder.store(flag, initially);
        let rest = std::mem::take(&mut self.body.function[body].insts);
        self.in_block(body, |checker| {
            let goes_on = checker.at(span).load(flag);
            checker.break_unless(goes_on, span);
        });
        self.body.function[body].insts.extend(rest);
        flag
    }

    /// Checks a loop's statement, and says whether it holds a `continue`.
    fn loop_body(&mut self, check: impl FnOnce(&mut Self)) -> bool {
        self.body.targets.push(Target::Loop { is_continued: false });
        check(self);
        self.body.targets.pop() == Some(Target::Loop { is_continued: true })
    }

    fn loop_condition(&mut self, condition: Condition) -> Checked<Value> {
        match condition {
            Condition::Expr(expr) => self.condition(expr).map(|value| value.value),
            Condition::Decl(decl) => self.declared_condition(decl),
        }
    }

    /// `while (bool more = next())`
    fn declared_condition(&mut self, decl: DeclId) -> Checked<Value> {
        self.declaration(decl);
        let DeclKind::Variables(variables) = self.tree.decls[decl].kind else { return Err(self.reported()) };
        let name = self.present(self.tree.declarators[variables.declarators].first())?.name;
        let value = match self.lookup(name.name) {
            Some(Symbol::Variable(id)) => {
                let place = self.place_of(id);
                self.read_place(&place, name.span)?
            }
            Some(Symbol::Constant(value)) => value,
            _ => return Err(self.reported()),
        };
        self.coerce(value, Type::BOOL, name.span).map(|value| value.value)
    }

    fn break_unless(&mut self, condition: Value, span: Span) {
        if self.module.bool_of(condition) == Some(true) {
            return;
        }
        let [then, otherwise] = [Terminator::Yield, Terminator::BreakLoop]
            .map(|terminator| self.in_new_block(span, |checker| checker.close_block(terminator, span)).0);
        self.push_region(Op::If { then, otherwise }, &[condition], InstFlags::empty(), span);
    }
}
