//! Functions and calls.

use std::rc::Rc;

use super::scope::{Access, Effects, Kind};
use super::{Generator, Position};
use crate::code::{Code, Role, code};
use crate::types::{Scalar, Type};

/// How deep loops may nest, counting those of callees. Lavapipe stops after 65,535 iterations.
pub(super) const DEEPEST_LOOP: u8 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Passing {
    In,
    Const,
    Out,
    InOut,
}

pub(super) struct Function {
    name: String,
    parameters: Vec<(Passing, Type)>,
    result: Option<Type>,
    effects: Effects,
    loop_depth: u8,
    /// In statements, with those of its callees.
    size: usize,
}

impl Generator {
    /// A function of about `size` statements, which calls the one before it.
    pub(super) fn function(&mut self, size: usize) -> Code {
        let (name, outer, spent) = (self.name("f"), self.scope.len(), self.spent);
        let result = if self.one_in(5) { None } else { Some(self.any_type()) };
        let (mut parameters, mut declarations, mut start) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..self.random.u8(..4) {
            let passing =
                self.pick(&[Passing::In, Passing::In, Passing::Const, Passing::Out, Passing::InOut, Passing::InOut]);
            let (ty, kind) = (self.any_type(), if passing == Passing::Const { Kind::ReadOnly } else { Kind::Local });
            let parameter = self.variable("a", ty.clone(), kind);
            let name = &parameter.name;
            declarations.push(Code::from(match passing {
                Passing::In => format!("IN({ty}, {name})"),
                Passing::Const => format!("const {ty} {name}"),
                Passing::Out => format!("out {ty} {name}"),
                Passing::InOut => format!("inout {ty} {name}"),
            }));
            match passing {
                Passing::In => start.push(format!("COPY_IN({ty}, {name})\n").into()),
                Passing::Out => start.push(code![format!("{name} = "), self.storable(&ty, 0), ";\n"]),
                Passing::Const | Passing::InOut => {}
            }
            parameters.push((passing, ty));
            self.scope.push(parameter);
        }
        (self.effects, self.deepest_loop) = (Effects::default(), 0);
        self.position = Position { result: Some(result.clone()), ..Position::default() };
        let before = self.random.usize(..=size);
        let body = code![self.statements(before), self.call_to_last(), self.statements(size - before)];
        let end = code![self.notes_since(outer), self.return_statement(result.as_ref())];
        self.scope.truncate(outer);

        let head = format!("{} {name}(", result.as_ref().map_or("void".into(), Type::to_string));
        let (effects, loop_depth, size) = (self.effects.of_globals(), self.deepest_loop, self.spent - spent);
        self.functions.push(Rc::new(Function { name, parameters, result, effects, loop_depth, size }));
        code![head, Code::with_commas(declarations), ") {\n", Code::List(start), body, end, "}\n"]
            .with_role(Role::Declaration)
    }

    pub(super) fn return_statement(&mut self, result: Option<&Type>) -> Code {
        result.map_or(code!["return;\n"], |ty| code!["return ", self.storable(ty, 2), ";\n"])
    }

    /// Calls the latest function, with a variable for each `out` parameter so that there is a place for it.
    pub(super) fn call_to_last(&mut self) -> Code {
        let Some(callee) = self.functions.last().cloned() else { return code![] };
        let outs = callee.parameters.iter().filter(|(passing, _)| matches!(passing, Passing::Out | Passing::InOut));
        let declarations: Code = outs.map(|(_, ty)| self.declaration(ty, Kind::Local)).collect();
        let statement = match (self.call(&callee, 1), &callee.result) {
            (Some(call), Some(ty)) => self.declare(ty, Kind::Local, call),
            (Some(call), None) => code![call, ";\n"].with_role(Role::Statement),
            (None, _) => code![],
        };
        code![declarations, statement]
    }

    pub(super) fn call_giving(&mut self, ty: &Type, depth: u8) -> Option<Code> {
        self.call_where(|function| function.result.as_ref() == Some(ty), depth)
    }

    pub(super) fn call_where(&mut self, fits: impl Fn(&Function) -> bool, depth: u8) -> Option<Code> {
        let is_callable = |it: &&Rc<Function>| {
            fits(it)
                && it.size <= self.spare_size
                && it.loop_depth + self.position.loop_depth <= DEEPEST_LOOP
                && !it.effects.conflict_with(self.rivals)
        };
        let callable: Vec<_> = self.functions.iter().filter(is_callable).cloned().collect();
        let callee = self.random.choice(callable)?;
        self.spare_size -= callee.size;
        self.call(&callee, depth)
    }

    /// `ty`, or now and then its like of `other` if it is of `own`, so that a call has to convert.
    fn at_times_as(&mut self, ty: &Type, own: Scalar, other: Scalar) -> Type {
        let numeric = ty.numeric().filter(|numeric| numeric.scalar == own && self.one_in(4));
        numeric.map_or_else(|| ty.clone(), |numeric| other.lanes(numeric.rows).into())
    }

    /// Arguments are evaluated in order, and may be variables that the callee uses too. But no argument writes the
    /// variable of an earlier `out` or `inout` one: the order of copying out is undefined, and glslc copies in late.
    fn call(&mut self, callee: &Function, depth: u8) -> Option<Code> {
        let (mut arguments, mut passed) = (Vec::new(), 0);
        for (passing, ty) in &callee.parameters {
            arguments.push(self.beside(&mut Effects::reading(passed), |this| match passing {
                Passing::In | Passing::Const => {
                    let ty = this.at_times_as(ty, Scalar::Uint, Scalar::Int);
                    Some(this.storable(&ty, depth).into())
                }
                Passing::Out | Passing::InOut => {
                    let converted = (*passing == Passing::Out).then(|| this.at_times_as(ty, Scalar::Int, Scalar::Uint));
                    let place = converted.and_then(|ty| this.place(&ty, Access::Write, depth));
                    let place = place.or_else(|| this.place(ty, Access::Write, depth))?;
                    passed |= place.variable;
                    Some(place.code)
                }
            })?);
        }
        self.effects = self.effects | callee.effects;
        self.deepest_loop = self.deepest_loop.max(self.position.loop_depth + callee.loop_depth);
        self.spent += callee.size;
        Some(code![format!("{}(", callee.name), Code::with_commas(arguments), ")"])
    }
}
