//! The body of a function, and how its parameters become variables.

use seedance_grammar::ast::{Ident, StmtId};
use seedance_ir::{Contents, Function, Qualities, Space, Type};

use super::function::Param;
use super::{Lifted, SignatureId, Variable, VariableId};
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::scope::Symbol;
use crate::stmt::Body;

impl Checker<'_> {
    /// Without a `signature`, the header had an error and the body is only checked.
    pub(super) fn define(
        &mut self,
        name: Ident,
        signature: Option<SignatureId>,
        params: impl Iterator<Item = (Option<Ident>, Checked<Param>)>,
        body: StmtId,
        tokens: u32,
    ) {
        let results = signature.map(|id| self.functions[id].result_types().to_vec()).unwrap_or_default();
        let function = Function::with_capacity(Some(name.name), results, name.span, 12 + tokens as usize * 2 / 3);
        let outer = std::mem::replace(&mut self.body, Body::new(function, signature));
        self.scoped(self.tree.stmts[body].span, |checker| {
            for (ident, param) in params {
                let variable = param.and_then(|param| {
                    checker.bind_parameter(ident.unwrap_or(Ident { span: param.span, ..name }), param)
                });
                if let Some(ident) = ident {
                    checker.declare(ident, variable.map_or_else(Symbol::Poisoned, Symbol::Variable));
                }
            }
            checker.statement_in_this_scope(body);
        });
        self.end_function(name, body);
        let mut function = std::mem::replace(&mut self.body, outer).function;
        if let Some(id) = signature {
            (function.tag, function.inlining) = (self.functions[id].tag, self.functions[id].inlining);
            self.module.functions[self.functions[id].function] = function;
        }
    }

    fn end_function(&mut self, name: Ident, body: StmtId) {
        let result = self.body.signature.and_then(|id| self.functions[id].result);
        if let Some(ty) = result.filter(|_| !self.body.has_return && !self.source_is_partial) {
            let message = format!("`{}` never returns its `{}`", self.text(name.name), self.type_name(ty));
            self.report(codes::BAD_RETURN.at(name.span, message).label("this function has no `return`"));
        }
        if self.body.is_reachable {
            // GLSL leaves the value undefined. Zero is the same on every device.
            let zero = result.map(|ty| self.module.constants.zero(ty).into());
            self.leave_function(zero, self.tree.stmts[body].span.after());
        }
        for local in std::mem::take(&mut self.body.unsized_locals) {
            self.finish_local_size(local);
        }
        self.check_watches();
    }

    fn bind_parameter(&mut self, ident: Ident, param: Param) -> Checked<VariableId> {
        if !self.module.types.contents(param.ty).contains(Contents::OPAQUE) {
            return Ok(self.data_parameter(ident, param));
        }
        if !self.needs_lifting(param.ty) {
            return Ok(self.handle_parameter(ident, param.ty, param.qualities));
        }
        let data = self.data_part(param.ty).map(|ty| self.data_parameter(ident, Param { ty, ..param }));
        let handles = self.handles_in(param.ty, ident.span)?;
        let handles = handles.iter().map(|handle| self.handle_parameter(ident, handle.ty, handle.qualities)).collect();
        Ok(self.add_lifted(ident, param.ty, Lifted { data, handles }))
    }

    fn data_parameter(&mut self, ident: Ident, param: Param) -> VariableId {
        let initial = param.passing.copies_in().then(|| self.body.function.add_param(self.body.block, param.ty));
        let id = self.local(ident, param.ty, param.qualities, initial);
        self.variables[id].is_const = param.is_const;
        self.decorate_variable(id, &param.raw);
        if param.passing.copies_out() {
            self.body.outputs.push(id);
        }
        id
    }

    fn handle_parameter(&mut self, ident: Ident, ty: Type, qualities: Qualities) -> VariableId {
        let space = if self.module.types.is_ray_state(ty) { Space::RayState } else { Space::Handle };
        let pointer = self.module.types.pointer(space, ty);
        let root = self.body.function.add_param(self.body.block, pointer);
        self.variables.push(Variable::new(ident, root, space, ty, qualities))
    }
}
