//! The attributes of loops and branches.

use seedance_grammar::ast::{Attribute, StmtId, StmtKind};
use seedance_grammar::{Extension, Since};
use seedance_ir::InstFlags;
use seedance_source::{List, closest};

use crate::checker::Checker;
use crate::codes;

#[derive(Clone, Copy)]
enum Hint {
    Flag(InstFlags),
    /// A promise or a request that is checked, but not passed on: the optimiser may reshape the loop that it is about.
    /// With a number, that is at least the given one.
    Remark(Option<i64>, Since),
}

const STRAIGHTEN: Hint = Hint::Flag(InstFlags::STRAIGHTEN);
const KEEP: Hint = Hint::Flag(InstFlags::KEEP_BRANCHES);
const COUNTS: Since = Since::only(&[Extension::EXT_control_flow_attributes2]);

const FOR_LOOPS: &[(&str, Hint)] = &[
    ("unroll", STRAIGHTEN),
    ("dont_unroll", KEEP),
    ("loop", KEEP),
    ("dependency_infinite", Hint::Remark(None, Since::ALWAYS)),
    ("dependency_length", Hint::Remark(Some(1), Since::ALWAYS)),
    ("min_iterations", Hint::Remark(Some(0), COUNTS)),
    ("max_iterations", Hint::Remark(Some(0), COUNTS)),
    ("iteration_multiple", Hint::Remark(Some(1), COUNTS)),
    ("peel_count", Hint::Remark(Some(0), COUNTS)),
    ("partial_count", Hint::Remark(Some(0), COUNTS)),
];

const FOR_BRANCHES: &[(&str, Hint)] = &[("flatten", STRAIGHTEN), ("dont_flatten", KEEP), ("branch", KEEP)];

impl Checker<'_> {
    /// What `[[unroll]]` and its like ask of `statement`.
    pub(super) fn control_hint(&mut self, attributes: List<Attribute>, statement: StmtId) -> InstFlags {
        let known = match self.tree.stmts[statement].kind {
            StmtKind::For { .. } | StmtKind::While { .. } | StmtKind::DoWhile { .. } => FOR_LOOPS,
            StmtKind::If { .. } | StmtKind::Switch { .. } => FOR_BRANCHES,
            _ => &[],
        };
        let mut hint = InstFlags::empty();
        for attribute in &self.tree.attributes[attributes] {
            let name = self.text(attribute.name.name);
            match known.iter().find(|row| row.0 == name) {
                Some(&(_, Hint::Flag(flags))) => hint = flags,
                Some(&(name, Hint::Remark(least, since))) => {
                    self.require(since, attribute.span, &format!("the attribute `{name}`"));
                    least.into_iter().for_each(|least| self.check_count(attribute, name, least));
                }
                None => {
                    let message = format!("`{name}` is not an attribute of this statement");
                    let suggestion = closest(name, known.iter().map(|row| row.0));
                    self.report(codes::IGNORED_ATTRIBUTE.at(attribute.name.span, message).did_you_mean(suggestion));
                }
            }
        }
        hint
    }

    fn check_count(&mut self, attribute: &Attribute, name: &str, least: i64) {
        let is_wrong = match self.tree.expr_lists[attribute.arguments] {
            [count] => self.integer(count, "the argument of an attribute").is_ok_and(|(count, _)| count < least),
            _ => true,
        };
        if is_wrong {
            self.report(
                codes::BAD_ARGUMENT.at(attribute.span, format!("`{name}` takes one number, of at least {least}")),
            );
        }
    }
}
