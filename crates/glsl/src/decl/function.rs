//! The headers of functions: their signatures, and how a declaration relates to earlier ones.

use std::ops::Index;

use seedance_grammar::ast::{self, BaseType, Ident};
use seedance_ir::{AbstractType, Contents, Function, FunctionId, Inlining, Qualities, RawId, Type};
use seedance_source::{Arena, Name, SideTable, Span};
use smallvec::SmallVec;

use super::attributes::is_for_functions;
use super::overloads::OverloadIndex;
use super::{Allowed, Storage};
use crate::checker::{Checked, Checker, check_all};
use crate::codes;
use crate::expr::{Callee, Candidate, Parameter, Passing, Precision};
use crate::raw::RawQualifiers;
use crate::scope::Symbol;

/// As in SPIR-V.
const MAX_PARAMS: usize = 255;

seedance_source::handle! { pub(crate) struct SignatureId; }

#[derive(Clone, Copy)]
pub(crate) struct Param {
    pub(crate) ty: Type,
    pub(crate) passing: Passing,
    pub(crate) qualities: Qualities,
    pub(super) is_const: bool,
    /// `spirv_literal`
    pub(crate) is_literal: bool,
    pub(super) raw: RawQualifiers,
    pub(super) span: Span,
}

pub(crate) struct Signature {
    pub(crate) name: Ident,
    pub(crate) params: Vec<Param>,
    pub(crate) result: Option<Type>,
    pub(crate) result_span: Span,
    pub(crate) result_precision: Precision,
    pub(crate) result_qualities: Qualities,
    pub(crate) function: FunctionId,
    /// What a call is instead, for a `spirv_instruction`.
    pub(crate) instruction: Option<RawId>,
    pub(super) tag: Option<Name>,
    pub(super) inlining: Option<Inlining>,
    /// The name in the declaration that has the body.
    pub(super) definition: Option<Span>,
    /// The functions that it calls, and where.
    pub(super) calls: Vec<(SignatureId, Span)>,
    /// The previous overload of the same name.
    previous: Option<SignatureId>,
}

impl Signature {
    /// The results in the IR: the return value, then the parameters that are copied out.
    pub(crate) fn result_types(&self) -> SmallVec<[Type; 4]> {
        self.result
            .into_iter()
            .chain(self.params.iter().filter(|param| param.passing.copies_out()).map(|param| param.ty))
            .collect()
    }
}

#[derive(Clone, Copy, Default)]
struct Overloads {
    latest: Option<SignatureId>,
    /// One of them had an error in its header, so a call may have meant that.
    is_damaged: bool,
}

/// The functions that the shader declares.
#[derive(Default)]
pub(crate) struct Functions {
    pub(super) signatures: Arena<SignatureId, Signature>,
    by_name: SideTable<Name, Overloads>,
    pub(crate) overloads: OverloadIndex,
    /// The calls in the initializers of globals.
    pub(super) initial_calls: Vec<(SignatureId, Span)>,
    /// Some call passes an image, whose format the parameter does not have yet.
    pub(crate) pass_images: bool,
}

impl Functions {
    pub(crate) fn named(&self, name: Name) -> impl Iterator<Item = SignatureId> {
        std::iter::successors(self.by_name[name].latest, |&id| self.signatures[id].previous)
    }

    pub(crate) fn is_damaged(&self, name: Name) -> bool {
        self.by_name[name].is_damaged
    }

    pub(crate) fn candidate(&self, id: SignatureId) -> Candidate {
        let params = self[id].params.iter().map(|param| Parameter { ty: param.ty, passing: param.passing }).collect();
        Candidate { params, result: self[id].result, callee: Callee::Declared(id) }
    }

    pub(crate) fn record_call(&mut self, caller: Option<SignatureId>, callee: SignatureId, span: Span) {
        caller.map_or(&mut self.initial_calls, |caller| &mut self.signatures[caller].calls).push((callee, span));
    }
}

impl Index<SignatureId> for Functions {
    type Output = Signature;

    fn index(&self, id: SignatureId) -> &Signature {
        &self.signatures[id]
    }
}

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn function(&mut self, function: &ast::Function) -> Checked<()> {
        let name = function.name;
        if !self.scopes.is_global() && (function.body.is_some() || self.dialect.is_es()) {
            return self.fail(codes::BAD_DECLARATION.at(name.span, "a function cannot be declared inside another"));
        }
        let written = self.written_params(function);
        let mut qualifiers = self.tree.qualifiers[function.qualifiers.list].iter();
        let is_instruction =
            qualifiers.any(|it| matches!(it.kind, ast::QualifierKind::Spirv(ast::SpirvQualifier::Instruction, _)));
        let params: SmallVec<[_; 4]> = written.iter().map(|param| self.parameter(param, is_instruction)).collect();
        let id =
            self.signature(function, &params).and_then(|signature| self.register(signature, function.body.is_some()));
        self.functions.by_name[name.name].is_damaged |= id.is_err();
        self.record(|recorder| recorder.functions.extend(id.ok().map(|id| (id, *function))));
        if !matches!(self.scopes.lookup_here(name.name).map(|binding| binding.symbol), Some(Symbol::Functions)) {
            self.declare(name, Symbol::Functions);
        }
        if let Some(body) = function.body {
            self.define(name, id.ok(), written.iter().map(|param| param.name).zip(params), body, function.body_tokens);
        }
        Ok(())
    }

    /// `f(void)` has none.
    fn written_params<'t>(&mut self, function: &ast::Function) -> &'t [ast::Param]
    where
        Self: 't,
    {
        let params = &self.tree.params[function.params];
        match *params {
            [
                ast::Param {
                    ty: ast::TypeSpec { base: BaseType::Named(ty), dimensions, .. },
                    name: None,
                    qualifiers,
                    ..
                },
            ] if dimensions.is_empty() && qualifiers.list.is_empty() && self.text(ty.name) == "void" => &[],
            _ => params,
        }
    }

    fn parameter(&mut self, param: &ast::Param, of_instruction: bool) -> Checked<Param> {
        let (qualified, span) = (self.qualifiers(param.qualifiers), param.name.map_or(param.ty.span, |name| name.span));
        let base = self.value_type(&param.ty)?;
        let of_spirv = if of_instruction {
            Allowed::SPIRV_BY_REFERENCE | Allowed::SPIRV_LITERAL
        } else {
            Allowed::SPIRV_BY_REFERENCE
        };
        let ty = self.with_dimensions(base, param.dimensions).and_then(|ty| self.sized(ty, span))?;
        self.restrict(
            &qualified,
            of_spirv
                | Allowed::CONST
                | Allowed::STORAGE
                | Allowed::PRECISION
                | Allowed::PRECISE
                | Allowed::MEMORY
                | Allowed::NON_UNIFORM,
            "this parameter",
        );
        self.require_arithmetic(ty, span, "parameters of type");
        let is_const = qualified.has(Allowed::CONST);
        let passing = match qualified.storage {
            None | Some((Storage::In, _)) => Passing::In,
            Some((Storage::Out | Storage::InOut, span)) if is_const => {
                return self.fail(codes::BAD_QUALIFIER.at(span, "a `const` parameter can only be `in`"));
            }
            // It is passed by reference, whatever this says.
            Some((Storage::Out | Storage::InOut, _)) if self.module.types.is_ray_state(ty) => Passing::In,
            Some((Storage::Out | Storage::InOut, span))
                if self.module.types.contents(ty).contains(Contents::OPAQUE) =>
            {
                return self.fail(codes::TYPE_NOT_ALLOWED.at(span, "samplers and images can only be `in` parameters"));
            }
            Some((Storage::Out, _)) => Passing::Out,
            Some((Storage::InOut, _)) => Passing::InOut,
            Some((_, span)) => {
                return self.fail(codes::BAD_QUALIFIER.at(span, "a parameter can only be `in`, `out` or `inout`"));
            }
        };
        let is_data = !self.module.types.contents(ty).contains(Contents::OPAQUE);
        let is_raw = matches!(self.module.types.as_abstract(ty), Some(AbstractType::Raw(_)));
        let passing = match (of_instruction, qualified.has(Allowed::SPIRV_BY_REFERENCE)) {
            (true, true) => Passing::Reference,
            (true, false) if passing != Passing::In => {
                let diagnostic = codes::BAD_INTRINSIC.at(span, "an instruction has no `out` parameters");
                return self.fail(diagnostic.help("add `spirv_by_reference`"));
            }
            (false, by_reference) if (by_reference || is_raw) && is_data && !is_const => Passing::InOut,
            _ => passing,
        };
        let meaningful =
            if self.is_storage_image(ty) { Qualities::all() } else { Qualities::PRECISE | Qualities::NON_UNIFORM };
        let qualities = (qualified.qualities & meaningful)
            | self.reference_qualities(&qualified, ty)
            | self.declared_precision(&qualified, ty, span).qualities();
        Ok(Param {
            ty,
            passing,
            qualities,
            is_const,
            is_literal: qualified.has(Allowed::SPIRV_LITERAL),
            raw: qualified.raw,
            span,
        })
    }

    /// The signature, with a function that is yet to be chosen.
    fn signature(&mut self, function: &ast::Function, params: &[Checked<Param>]) -> Checked<Signature> {
        let (qualified, span) = (self.qualifiers_but(function.qualifiers, is_for_functions), function.result.span);
        let inlining = self.function_attributes(function.name, &self.tree.attributes[function.qualifiers.attributes]);
        let result = self.type_or_void(&function.result)?;
        let allowed =
            if result.is_some() { Allowed::DATA | Allowed::MEMORY | Allowed::NON_UNIFORM } else { Allowed::PRECISE };
        let allowed = if function.body.is_none() { allowed | Allowed::SPIRV_INSTRUCTION } else { allowed };
        self.refuse_decorations(&qualified.raw, span, "a function");
        self.restrict(&qualified, allowed, if result.is_some() { "a function's result" } else { "a `void` function" });
        if let Some(ty) = result {
            self.sized(ty, span).and_then(|ty| self.check_is_data(ty, span))?;
        }
        if params.len() > MAX_PARAMS {
            return self.fail(
                codes::LIMIT.at(function.name.span, format!("a function may have at most {MAX_PARAMS} parameters")),
            );
        }
        Ok(Signature {
            name: function.name,
            result,
            result_span: span,
            result_precision: result.map(|ty| self.declared_precision(&qualified, ty, span)).unwrap_or_default(),
            result_qualities: qualified.qualities,
            tag: result.and_then(|ty| self.tag_for(&qualified, ty)),
            params: check_all(params.iter().copied())?,
            function: self.module.entry.function,
            instruction: qualified.raw.instruction,
            inlining,
            definition: None,
            calls: Vec::new(),
            previous: None,
        })
    }

    fn register(&mut self, mut new: Signature, has_body: bool) -> Checked<SignatureId> {
        let Ident { name, span } = new.name;
        let id = match self.functions.overloads.exact(name, new.params.iter().map(|param| param.ty)) {
            Some(id) => self.check_agreement(id, &new, has_body).map(|()| id)?,
            None => {
                self.check_may_overload(&new)?;
                if name != self.module.entry.name {
                    new.function = self.module.functions.push(Function::default());
                }
                let id = self.functions.signatures.push(Signature {
                    previous: self.functions.by_name[name].latest,
                    params: std::mem::take(&mut new.params),
                    calls: Vec::new(),
                    ..new
                });
                self.functions.overloads.add(name, id, &self.functions.signatures[id].params, &self.module.types);
                *self.functions.by_name[name].latest.insert(id)
            }
        };
        let known = &mut self.functions.signatures[id];
        (known.tag, known.definition) = (new.tag.or(known.tag), has_body.then_some(span).or(known.definition));
        known.inlining = new.inlining.or(known.inlining);
        known.result_qualities |= new.result_qualities;
        Ok(id)
    }

    fn check_may_overload(&mut self, new: &Signature) -> Checked<()> {
        let Ident { name, span } = new.name;
        if name == self.module.entry.name && (new.result.is_some() || !new.params.is_empty()) {
            return self.fail(codes::BAD_MAIN.at(span, "`main` must be declared as `void main()`"));
        }
        let is_closed = self.dialect.is_es() && self.dialect.version >= 300;
        if is_closed
            && self.built_in_function(name).available().is_some_and(|function| !function.overloads[0].is_opengl_only())
        {
            let message = format!("`{}` is built in, and {} does not allow another", self.text(name), self.dialect);
            return self.fail(codes::CONFLICTING_FUNCTION.at(span, message));
        }
        Ok(())
    }

    fn check_agreement(&mut self, id: SignatureId, new: &Signature, has_body: bool) -> Checked<()> {
        let (old, name) = (&self.functions[id], self.text(new.name.name));
        let precision = |param: &Param| self.dialect.is_es() && param.qualities.contains(Qualities::RELAXED);
        let qualifiers = |param: &Param| (param.passing, param.is_const, precision(param));
        let differing = new.params.iter().zip(&old.params).find(|(new, old)| qualifiers(new) != qualifiers(old));
        let (span, earlier, message) = match (old.definition.filter(|_| has_body), differing) {
            _ if old.instruction != new.instruction => {
                (new.name.span, old.name.span, format!("two declarations of `{name}` are not the same instruction"))
            }
            _ if old.result != new.result => {
                (new.result_span, old.result_span, format!("two declarations of `{name}` differ only in their result"))
            }
            (Some(earlier), _) => (new.name.span, earlier, format!("`{name}` is defined twice")),
            (None, Some((new, old))) => {
                (new.span, old.span, format!("two declarations of `{name}` qualify this parameter differently"))
            }
            (None, None) => return Ok(()),
        };
        self.report(codes::CONFLICTING_FUNCTION.at(span, message).also(earlier, "the other is here"));
        Err(self.reported())
    }
}
