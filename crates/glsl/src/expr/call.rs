//! Calls. Arguments are evaluated once, left to right, and `out` parameters are copied back in the same order.

use seedance_grammar::ast::{ExprId, ExprKind, Ident};
use seedance_ir::{Contents, Op, Qualities, Type, Values};
use seedance_source::Span;
use smallvec::SmallVec;

use super::overload::Overloads;
use super::{Callee, Candidate, Operand, Passing, Place, Precision, Rvalue};
use crate::builtins::FunctionLookup;
use crate::checker::{Checked, Checker, check_all};
use crate::codes;
use crate::decl::SignatureId;
use crate::scope::{NameKind, Symbol};

/// An evaluated argument.
pub(crate) struct Argument {
    pub(crate) ty: Type,
    pub(crate) span: Span,
    /// What it held when its turn came, unless no overload would look.
    pub(crate) value: Option<Rvalue>,
    pub(crate) place: Option<Place>,
}

impl Argument {
    pub(crate) fn precision(&self) -> Precision {
        self.value.map(|value| value.precision).or(self.place.as_ref().map(|place| place.precision)).unwrap_or_default()
    }

    fn into_operand(self) -> Operand {
        self.place.map(Operand::from).or(self.value.map(Operand::from)).unwrap_or(Operand::Void)
    }
}

pub(crate) type Arguments = SmallVec<[Argument; 4]>;

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn call(&mut self, callee: ExprId, mut args: &[ExprId], span: Span) -> Checked<Operand> {
        if matches!(*args, [only] if self.is_void(only)) {
            args = &[];
        }
        if let Some(name) = self.as_ident(callee) {
            return self.call_by_name(name, args, span);
        }
        if let ExprKind::Field(base, method) = self.tree.exprs[callee].kind {
            return self.method(base, self.tree.fields[method], args, span).map(Operand::from);
        }
        match self.type_in_expression(callee) {
            Some(Ok(ty)) => return self.construct(ty, args, span).map(Operand::from),
            Some(Err(_)) => {}
            None if self.operand(callee).is_err() => {}
            None => self.report(codes::WRONG_KIND_OF_NAME.at(self.span_of(callee), "this is not a function or a type")),
        }
        self.abandon_call(args)
    }

    fn call_by_name(&mut self, name: Ident, args: &[ExprId], span: Span) -> Checked<Operand> {
        self.record_use(name);
        let declared = self.scopes.lookup(name.name).map(|binding| binding.symbol);
        // OpenGL's function `texture2D` comes before Vulkan's type, which has no constructor.
        let function = self.built_in_function(name.name);
        let built_in = function.available().filter(|_| matches!(declared, None | Some(Symbol::Functions)));
        let _: Checked<()> = match (declared.or_else(|| self.built_in_symbol(name.name)), built_in) {
            (Some(Symbol::Functions), _) | (_, Some(_)) => {
                let overloads = Overloads { name, has_declared: declared.is_some(), built_in };
                return self.call_overloaded(overloads, args, span);
            }
            (Some(Symbol::Type(_)), None) if declared.is_none() && matches!(function, FunctionLookup::Missing) => {
                self.explain_missing_function(name).map_or(Ok(()), |diagnostic| self.fail(diagnostic))
            }
            (Some(Symbol::Type(ty)), None) => return self.construct(ty, args, span).map(Operand::from),
            (Some(Symbol::Void), None) => self.misplaced_void(name.span),
            (Some(other), None) => self.wrong_kind(name, other, NameKind::Function),
            (None, None) if self.text(name.name) == "nonuniformEXT" => return self.non_uniform(args, span),
            (None, None) => self.undeclared(name, NameKind::Function),
        };
        self.abandon_call(args)
    }

    /// Checks the arguments of a call that has already failed.
    #[cold]
    fn abandon_call(&mut self, args: &[ExprId]) -> Checked<Operand> {
        args.iter().for_each(|&arg| drop(self.operand(arg)));
        Err(self.reported())
    }

    #[inline(never)]
    fn call_overloaded(&mut self, overloads: Overloads, args: &[ExprId], span: Span) -> Checked<Operand> {
        if let Some(lower) = overloads.built_in.and_then(|function| function.overloads[0].on_syntax()) {
            return lower(self, args, span);
        }
        let (mut evaluated, mut outcome) = (Arguments::new(), Ok(()));
        for (position, &arg) in args.iter().enumerate() {
            let is_read = |checker: &Self| checker.some_overload_reads(overloads, position, args.len());
            outcome = self.argument(arg, is_read, &mut evaluated).and(outcome);
        }
        let args = outcome.map(|()| &mut evaluated[..])?;
        let candidate = self.resolve(overloads, args, span)?;
        self.record_call(overloads.name, candidate.callee);
        self.adapt_arguments(&candidate, args)?;
        let (results, precision) = match candidate.callee {
            Callee::Declared(id) => (self.call_declared(id, args, span)?, self.functions[id].result_precision),
            Callee::BuiltIn(overload) => self.call_built_in(overloads.name, overload, &candidate, args, span)?,
        };
        let (returned, outputs) = results.split_at(usize::from(candidate.result.is_some()));
        let targets = candidate.params.iter().zip(&*args).filter(|(param, _)| param.passing.copies_out());
        for ((_, arg), &output) in targets.zip(outputs) {
            let value = self.coerce(self.typed(output, Precision::Full), arg.ty, arg.span)?;
            self.store(self.present(arg.place.as_ref())?, value.value, arg.span);
        }
        Ok(returned.first().map_or(Operand::Void, |&value| self.typed(value, precision).into()))
    }

    /// Which overload is meant is known only after all arguments, and by then a later one may have changed this one.
    fn some_overload_reads(&self, overloads: Overloads, position: usize, count: usize) -> bool {
        (overloads.has_declared && self.functions.overloads.copies_in(overloads.name.name, count, position))
            || overloads
                .built_in
                .is_some_and(|function| function.overloads.iter().any(|overload| overload.reads(position)))
    }

    /// Adds the argument `id` to `args`.
    #[inline]
    fn argument(&mut self, id: ExprId, is_read: impl Fn(&Self) -> bool, args: &mut Arguments) -> Checked<()> {
        let span = self.span_of(id);
        match self.operand(id)? {
            Operand::Value(value) => args.push(Argument { ty: value.ty, span, value: Some(value), place: None }),
            Operand::Place(place) => {
                let is_read = !self.module.types.contents(place.stored).contains(Contents::OPAQUE) && is_read(self);
                let value = if is_read { Some(self.read_place(&place, span)?) } else { None };
                args.push(Argument { ty: place.ty(), span, value, place: Some(place) });
            }
            Operand::Void => return self.not_a_value(span),
        }
        Ok(())
    }

    /// Converts what is copied in, and checks that what is copied out can be written.
    fn adapt_arguments(&mut self, candidate: &Candidate, args: &mut [Argument]) -> Checked<()> {
        let adapted = candidate.params.iter().zip(args).map(|(param, arg)| {
            if let (Passing::In, Some(value)) = (param.passing, arg.value) {
                if value.ty != param.ty {
                    arg.value = Some(self.coerce(value, param.ty, arg.span)?);
                }
            } else if param.passing.copies_out() {
                let operand = Argument { place: arg.place.take(), ..*arg }.into_operand();
                arg.place = Some(self.writable(operand, arg.span)?);
            }
            Ok(())
        });
        check_all(adapted)
    }

    #[inline(never)]
    fn call_declared(&mut self, id: SignatureId, args: &[Argument], span: Span) -> Checked<Values> {
        if let Some(instruction) = self.functions[id].instruction {
            return self.call_instruction(id, instruction, args, span);
        }
        let mut values = Values::new();
        for (position, arg) in args.iter().enumerate() {
            let param = self.functions[id].params[position];
            if self.module.types.contents(param.ty).contains(Contents::OPAQUE) {
                let place = self.opaque_argument(arg, param.qualities)?;
                self.check_whole_ray_state(place, arg.span)?;
                self.functions.pass_images |= self.is_storage_image(param.ty);
                self.pass_opaque(place, &mut values, arg.span);
            } else if param.passing.copies_in() {
                values.push(self.present(arg.value)?.value);
            }
        }
        self.functions.record_call(self.body.signature, id, span);
        let (function, results) = (self.functions[id].function, self.functions[id].result_types());
        let results = self.at(span).values(Op::Call(function), &values, &results);
        if let Some(&result) =
            results.first().filter(|_| self.functions[id].result_qualities.contains(Qualities::NON_UNIFORM))
        {
            self.mark_non_uniform(result);
        }
        Ok(results)
    }

    fn opaque_argument<'p>(&mut self, arg: &'p Argument, accepted: Qualities) -> Checked<&'p Place> {
        let Some(place) = &arg.place else {
            if self.module.types.as_image(arg.ty).is_none() {
                let message = "a constructed acceleration structure can only be passed to a built-in function";
                return self.fail(codes::BAD_ARGUMENT.at(arg.span, message).help("pass its address"));
            }
            let diagnostic =
                codes::BAD_ARGUMENT.at(arg.span, "a sampler constructor can only be passed to a built-in function");
            return self.fail(diagnostic.help("pass the texture and the sampler separately"));
        };
        for (quality, word) in [(Qualities::READ_ONLY, "readonly"), (Qualities::WRITE_ONLY, "writeonly")] {
            if place.qualities.contains(quality) && !accepted.contains(quality) {
                let message = format!("a `{word}` image cannot be passed to a parameter that is not `{word}`");
                return self.fail(codes::BAD_ARGUMENT.at(arg.span, message));
            }
        }
        Ok(place)
    }
}
