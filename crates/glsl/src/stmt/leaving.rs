//! `demote;` and `terminateInvocation;`, which say precisely what `discard` leaves open.

use seedance_grammar::Extension::*;
use seedance_grammar::Since;
use seedance_grammar::ast::{ExprId, ExprKind};
use seedance_ir::intrinsic::Fragment;
use seedance_ir::{Op, SpirvVersion, Stage, Terminator};

use crate::checker::Checker;

impl Checker<'_> {
    /// Lowers the statement `expr;` if it is one of the two. They are not keywords, so a variable may hide them.
    pub(super) fn leaves_fragment(&mut self, expr: ExprId) -> bool {
        let (ExprKind::Name(name), span) = (self.tree.exprs[expr].kind, self.span_of(expr)) else { return false };
        let (what, extension, op) = match self.text(name) {
            _ if self.scopes.lookup(name).is_some() => return false,
            "demote" => ("`demote`", EXT_demote_to_helper_invocation, Op::Demote),
            "terminateInvocation" => ("`terminateInvocation`", EXT_terminate_invocation, Fragment::Terminate.op()),
            _ => return false,
        };
        self.require(Since::only(&[extension]), span, what);
        if self.stage() != Stage::Fragment {
            self.report(self.wrong_stage(span, what));
        }
        if op == Op::Demote || self.spirv < SpirvVersion::V1_6 {
            self.at(span).push(op, &[], &[]);
        }
        if op != Op::Demote {
            self.exit(Terminator::Discard, &[], span);
        }
        true
    }
}
