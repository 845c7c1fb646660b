//! Functions as arguments, which the device calls.

use seedance_grammar::ast::ExprId;
use seedance_ir::intrinsic::Cooperative;
use seedance_ir::{Contents, InstFlags, Op, Type, Value, Values};
use seedance_source::Span;

use crate::checker::{Checked, Checker};
use crate::codes;
use crate::decl::SignatureId;
use crate::expr::Passing;
use crate::scope::{NameKind, Symbol};

impl Checker<'_> {
    /// The function that `id` names, which takes `params`, where `None` is any type, and gives one of `results`.
    pub(super) fn callback(&mut self, id: ExprId, params: &[Option<Type>], results: &[Type]) -> Checked<SignatureId> {
        let Some(name) = self.as_ident(id) else {
            return self.fail(codes::BAD_ARGUMENT.at(self.span_of(id), "this argument must be the name of a function"));
        };
        match self.use_name(name) {
            Some(Symbol::Functions) => {}
            Some(other) => return self.wrong_kind(name, other, NameKind::Function),
            None if self.built_in_function(name.name).available().is_none() => {
                return self.undeclared(name, NameKind::Function);
            }
            None => {}
        }
        let fits = |&id: &SignatureId| {
            let signature = &self.functions[id];
            let mut pairs = signature.params.iter().zip(params);
            signature.params.len() == params.len()
                && signature.instruction.is_none()
                && signature.result.is_some_and(|result| results.contains(&result))
                && pairs.all(|(param, wanted)| {
                    let is_data = !self.module.types.contents(param.ty).contains(Contents::OPAQUE);
                    param.passing == Passing::In && wanted.map_or(is_data, |wanted| wanted == param.ty)
                })
        };
        if let Some(found) = self.functions.named(name.name).find(fits) {
            return Ok(found);
        } else if self.functions.is_damaged(name.name) {
            return Err(self.reported());
        }
        let spell = |param: &Option<Type>| param.map_or("…".to_owned(), |ty| self.type_name(ty));
        let (text, params) = (self.text(name.name), params.iter().map(spell).collect::<Vec<_>>().join(", "));
        let label = format!("expected a function of your own, `{} {text}({params})`", self.type_name(results[0]));
        self.fail(codes::BAD_ARGUMENT.at(name.span, format!("`{text}` cannot be passed here")).label(label))
    }

    /// The operand for the function `id`. The operation that takes it must come next.
    pub(super) fn stand_in(&mut self, id: SignatureId, span: Span) -> Value {
        self.functions.record_call(self.body.signature, id, span);
        let signature = &self.functions[id];
        let (function, results) = (signature.function, signature.result_types());
        let types: Vec<_> = signature.params.iter().map(|param| param.ty).collect();
        let mut builder = self.at(span);
        let args: Values = types.into_iter().map(|ty| builder.value(Cooperative::Argument.op(), &[], ty)).collect();
        builder.flags = InstFlags::STAND_IN;
        builder.value(Op::Call(function), &args, results[0])
    }
}
