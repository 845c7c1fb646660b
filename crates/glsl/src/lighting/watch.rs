//! The variables that gradients are taken by.
//!
//! That a variable is one shows only at the call, so its marker is put in afterwards: at the store that initializes a
//! local or a parameter, and at the top of the function for an input or a uniform.

use rustc_hash::FxHashMap;
use seedance_ir::{Block, Inst, Numeric, Op, Space, Value, Values};
use seedance_source::{Diagnostic, Span};

use crate::checker::{Checked, Checker};
use crate::codes;
use crate::decl::{Origin, VariableId};
use crate::expr::{Argument, Place};

#[derive(Default)]
pub(crate) struct Watches {
    /// Each local, and the first gradient that names it.
    locals: Vec<(VariableId, Span)>,
    memory: FxHashMap<(Value, Values), Value>,
}

impl Checker<'_> {
    /// The value that stands for the variable that `arg` names.
    pub(super) fn watch(&mut self, arg: &Argument) -> Checked<Value> {
        let reason = match &arg.place {
            Some(place @ Place { variable: Some(id), .. }) => match (place.space, &self.variables[*id].origin) {
                _ if self.is_component(place, *id) => "this is only part of a vector",
                (Space::Function, _) if !place.indices.is_empty() => "this is only part of a variable",
                (Space::Function, &Origin::Initialized(block, store)) => {
                    return Ok(self.watch_local(place, *id, (block, store), arg.span));
                }
                (Space::Function, _) => "this has no initializer",
                (Space::Input | Space::Uniform | Space::PushConstant, _) => {
                    match place.indices.iter().all(|&index| self.module.integer_of(index).is_some()) {
                        true => return Ok(self.watch_memory(place, *id, arg.span)),
                        false => "this has an index that is not constant",
                    }
                }
                _ => "this is not a local, a parameter, an input or a uniform",
            },
            _ if arg.value.is_some_and(|value| value.value.as_constant().is_some()) => "this is a constant",
            _ => "this is not a variable",
        };
        let diagnostic = codes::BAD_GRADIENT_VARIABLE.at(arg.span, "a gradient cannot be taken by this").label(reason);
        self.fail(self.suggest_copy(diagnostic, arg.ty))
    }

    fn suggest_copy(&self, diagnostic: Diagnostic, ty: seedance_ir::Type) -> Diagnostic {
        diagnostic.help(format!("take a copy, `{} x = …;`, and compute from that", self.type_name(ty)))
    }

    fn is_component(&self, place: &Place, id: VariableId) -> bool {
        let variable = &self.variables[id];
        let Some((_, path)) = place.indices[usize::from(variable.member.is_some())..].split_last() else {
            return place.swizzle.is_some();
        };
        let step = |ty, &index| self.module.types.part(ty, self.module.integer_of(index).unwrap_or(0) as u32);
        place.swizzle.is_some()
            || path.iter().try_fold(variable.ty, step).and_then(|ty| ty.as_numeric()).is_some_and(Numeric::is_vector)
    }

    fn watch_local(&mut self, place: &Place, id: VariableId, (block, store): (Block, Inst), span: Span) -> Value {
        if !self.body.watches.locals.iter().any(|&(known, _)| known == id) {
            self.body.watches.locals.push((id, span));
            let (variable, function) = (&self.variables[id], &mut self.body.function);
            let initial = function.args(store)[1];
            let watch = function.add_inst(
                Op::Watch(variable.name),
                &[initial],
                &[variable.ty],
                Default::default(),
                variable.span,
            );
            function.args_mut(store)[1] = function.result(watch);
            let insts = &mut function[block].insts;
            insts.insert(insts.iter().rposition(|&inst| inst == store).expect("a store stays in its block"), watch);
        }
        self.load(place, span).value
    }

    fn watch_memory(&mut self, place: &Place, id: VariableId, span: Span) -> Value {
        let key = (place.root, place.indices.clone());
        if let Some(&known) = self.body.watches.memory.get(&key) {
            return known;
        }
        let (name, top) = (self.variables[id].name, self.body.function.body());
        let rest = std::mem::take(&mut self.body.function[top].insts);
        let watched = self.in_block(top, |checker| {
            let pointer = checker.pointer_to(place, span);
            checker.at(span).value(Op::WatchMemory(name), &[pointer], place.stored)
        });
        self.body.function[top].insts.extend(rest);
        self.body.watches.memory.insert(key, watched);
        watched
    }

    /// At the end of a function, when all its writes are known.
    pub(crate) fn check_watches(&mut self) {
        for (id, span) in std::mem::take(&mut self.body.watches.locals) {
            let variable = &self.variables[id];
            if let Some(written) = variable.written {
                let message = format!("a gradient cannot be taken by `{}`, which changes", self.text(variable.name));
                let diagnostic = codes::BAD_GRADIENT_VARIABLE.at(span, message).also(written, "written here");
                self.report(self.suggest_copy(diagnostic, variable.ty));
            }
        }
    }
}
