//! What ends an invocation, besides `discard`.

use seedance_grammar::Extension::EXT_ray_tracing;
use seedance_grammar::Since;
use seedance_grammar::ast::Ident;
use seedance_ir::intrinsic::{Mesh, Ray};
use seedance_ir::{Op, SpirvVersion, Stage, Terminator, Value, Values};
use seedance_source::Span;

use crate::builtins::Call;
use crate::checker::{Checked, Checker};
use crate::codes;

impl Checker<'_> {
    /// Lowers `ignoreIntersectionEXT;` or `terminateRayEXT;`, and says whether `word` is one of them.
    pub(super) fn ray_jump(&mut self, Ident { name, span }: Ident) -> bool {
        let jump = match self.text(name) {
            _ if self.scopes.lookup(name).is_some() => return false,
            "ignoreIntersectionEXT" => Ray::IgnoreIntersection,
            "terminateRayEXT" => Ray::Terminate,
            _ => return false,
        };
        let word = format!("`{}`", self.text(name));
        if self.stage() == Stage::AnyHit {
            self.require(Since::only(&[EXT_ray_tracing]), span, &word);
            self.require_spirv(SpirvVersion::V1_4, span, &word);
            self.end_invocation(jump.op(), &[], span);
        } else {
            self.misplaced(span, &format!("only an any-hit shader has {word}"));
        }
        true
    }

    fn end_invocation(&mut self, op: Op, args: &[Value], span: Span) {
        self.at(span).push(op, args, &[]);
        self.exit(Terminator::Discard, &[], span);
    }
}

pub(crate) fn emit_mesh_tasks(checker: &mut Checker<'_>, call: &Call<'_>) -> Checked<Values> {
    if call.span != checker.body.statement {
        let message = "`EmitMeshTasksEXT` ends the shader, so it must be a statement of its own";
        return checker.fail(codes::MISPLACED_STATEMENT.at(call.span, message));
    }
    checker.end_invocation(Mesh::EmitTasks.op(), &call.values(), call.span);
    Ok(Values::new())
}
