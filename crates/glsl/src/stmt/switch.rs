//! `switch`.

use rustc_hash::FxHashMap;
use seedance_grammar::ast::{DeclKind, ExprId, StmtId, StmtKind};
use seedance_ir::{Case, InstFlags, Op, Terminator, Type};
use seedance_source::{List, Span};
use smallvec::SmallVec;

use super::body::Target;
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::expr::Rvalue;

const MAX_CASES: usize = 16_383;

/// Where each value was first used as a label. `None` is `default`.
type Labels = FxHashMap<Option<i64>, Span>;

impl Checker<'_> {
    pub(super) fn switch(&mut self, selector: ExprId, body: List<StmtId>, hint: InstFlags, span: Span) {
        let selector = self.selector(selector);
        self.body.targets.push(Target::Switch);
        let statements = &self.tree.stmt_lists[body];
        let mut cases =
            self.scoped(span, |checker| checker.cases(statements, selector.map(|selector| selector.ty), span));
        self.body.targets.pop();
        if cases.iter().map(|case| case.values.len()).sum::<usize>() > MAX_CASES {
            self.report(codes::LIMIT.at(span, format!("a switch may have at most {MAX_CASES} cases")));
        }
        if !cases.iter().any(|case| case.is_default) {
            let (block, _) = self.in_new_block(span, |checker| checker.close_block(Terminator::BreakSwitch, span));
            cases.push(Case { values: SmallVec::new(), is_default: true, block });
        }
        if let Ok(selector) = selector {
            let cases = self.body.function.add_cases(cases);
            self.push_region(Op::Switch(cases), &[selector.value], hint, span);
        }
    }

    fn selector(&mut self, selector: ExprId) -> Checked<Rvalue> {
        let value = self.rvalue(selector)?;
        if value.ty != Type::I32 && value.ty != Type::U32 {
            let diagnostic = codes::BAD_SWITCH.at(self.span_of(selector), "a switch selects on an `int` or a `uint`");
            return self.fail(diagnostic.label(format!("this is `{}`", self.type_name(value.ty))));
        }
        Ok(value)
    }

    /// One case for each run of labels and the statements after it.
    fn cases(&mut self, mut rest: &[StmtId], selector: Checked<Type>, span: Span) -> Vec<Case> {
        let (tree, outside) = (self.tree, self.body.block);
        let is_label = |&id: &StmtId| matches!(tree.stmts[id].kind, StmtKind::Label(_));
        // A declaration that computes nothing may come first.
        while let [first, after @ ..] = rest
            && self.is_bare_declaration(*first)
        {
            self.statement(*first);
            rest = after;
        }
        if let Some(&first) = rest.first().filter(|first| !is_label(first) && !self.source_is_partial) {
            self.report(
                codes::BAD_SWITCH.at(tree.stmts[first].span, "a switch must start with a `case` or `default` label"),
            );
        }
        let (mut cases, mut seen) = (Vec::new(), Labels::default());
        while !rest.is_empty() {
            let (labels, after) = rest.split_at(rest.iter().take_while(|id| is_label(id)).count());
            let statements;
            (statements, rest) = after.split_at(after.iter().take_while(|id| !is_label(id)).count());
            let labels: SmallVec<[_; 2]> =
                labels.iter().filter_map(|&label| self.label(label, selector, &mut seen).ok()).collect();
            let (block, _) = self.in_new_block(span, |checker| {
                // A variable that one case declares is in scope in the next.
                checker.body.outer_block = Some(outside);
                statements.iter().for_each(|&statement| checker.statement(statement));
                checker
                    .close_block(if rest.is_empty() { Terminator::BreakSwitch } else { Terminator::Fallthrough }, span)
            });
            cases.push(Case {
                values: labels.iter().flatten().copied().collect(),
                is_default: labels.contains(&None),
                block,
            });
        }
        cases
    }

    fn is_bare_declaration(&self, id: StmtId) -> bool {
        let StmtKind::Decl(decl) = self.tree.stmts[id].kind else { return false };
        let DeclKind::Variables(variables) = self.tree.decls[decl].kind else { return false };
        !self.dialect.is_es()
            && self.tree.declarators[variables.declarators].iter().all(|declarator| declarator.initializer.is_none())
    }

    /// The value of a label as the selector sees it, or `None` for `default`.
    fn label(&mut self, id: StmtId, selector: Checked<Type>, seen: &mut Labels) -> Checked<Option<i64>> {
        let span = self.tree.stmts[id].span;
        let value = match self.tree.stmts[id].kind {
            StmtKind::Label(Some(expr)) => {
                let ((value, ty), selector) = (self.integer(expr, "a case label")?, selector?);
                if !self.converts(ty, selector) && !self.converts(selector, ty) {
                    return self.fail(self.mismatch(selector, ty, self.span_of(expr)));
                }
                Some(if selector == Type::I32 { i64::from(value as i32) } else { i64::from(value as u32) })
            }
            StmtKind::Label(None) => None,
            _ => return Err(self.reported()),
        };
        match seen.insert(value, span) {
            Some(earlier) => {
                let label = value.map_or("`default`".to_owned(), |value| format!("`case {value}`"));
                self.fail(
                    codes::BAD_SWITCH
                        .at(span, format!("this switch has {label} twice"))
                        .also(earlier, "first used here"),
                )
            }
            None => Ok(value),
        }
    }
}
