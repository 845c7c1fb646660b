//! `nonuniformEXT`.
//!
//! Checking flags the instructions that the shader says are non-uniform. At the end the flag follows their results
//! through operators, and stays only where SPIR-V needs it: on the choice of a descriptor, and on the handles that come
//! from that. So no pass can lose it by simplifying an index.

use rustc_hash::{FxHashMap, FxHashSet};
use seedance_grammar::Extension::EXT_nonuniform_qualifier;
use seedance_grammar::Since;
use seedance_grammar::ast::ExprId;
use seedance_ir::{
    Block, Contents, Function, FunctionId, Inst, InstFlags, Module, Op, Qualities, Space, Type, Value, eval,
};
use seedance_source::Span;

use crate::checker::{Checked, Checker};
use crate::codes;
use crate::expr::Operand;

pub(crate) const NON_UNIFORM: Since = Since::only(&[EXT_nonuniform_qualifier]);

impl Checker<'_> {
    /// `nonuniformEXT(…)`
    pub(crate) fn non_uniform(&mut self, args: &[ExprId], span: Span) -> Checked<Operand> {
        self.require(NON_UNIFORM, span, "`nonuniformEXT`");
        let &[arg] = args else {
            return self.fail(codes::BAD_CONSTRUCTOR.at(span, "`nonuniformEXT` takes one argument"));
        };
        let value = match self.operand(arg)? {
            Operand::Place(mut place) if is_descriptor(&self.module, place.stored) => {
                place.qualities |= Qualities::NON_UNIFORM;
                return Ok(place.into());
            }
            Operand::Value(value) => value,
            operand => self.read(operand, self.span_of(arg))?,
        };
        self.mark_non_uniform(value.value);
        Ok(value.into())
    }

    /// A handle is marked back to where it was chosen.
    pub(crate) fn mark_non_uniform(&mut self, value: Value) {
        let function = &mut self.body.function;
        let Some(inst) = function.producer(value) else { return };
        function[inst].flags |= InstFlags::NON_UNIFORM;
        let is_handle = is_descriptor(&self.module, self.module.type_of(function, value));
        if is_handle && matches!(function[inst].op, Op::CombineSampler | Op::Load) {
            let sources = function.args(inst).to_vec();
            sources.into_iter().for_each(|source| self.mark_non_uniform(source));
        }
    }

    pub(crate) fn spread_non_uniformity(&mut self) {
        if !self.dialect.has(NON_UNIFORM) {
            return;
        }
        let mut handles_passed = FxHashMap::<FunctionId, Vec<usize>>::default();
        for id in self.module.reachable_functions().into_iter().rev() {
            self.module.edit(id, |module, function| {
                let (body, positions) = (function.body(), handles_passed.remove(&id).unwrap_or_default());
                let varying = positions.into_iter().map(|position| function.params(body)[position]).collect();
                Spreader { module, function, varying, handles_passed: &mut handles_passed }.block(body);
            });
        }
    }
}

/// Whether `ty` is a block or a handle, or an array of them.
fn is_descriptor(module: &Module, ty: Type) -> bool {
    let types = &module.types;
    types.contents(ty).contains(Contents::OPAQUE) || types.as_struct(types.innermost(ty)).is_some_and(|it| it.is_block)
}

struct Spreader<'a> {
    module: &'a Module,
    function: &'a mut Function,
    varying: FxHashSet<Value>,
    /// For each callee, the positions at which it gets a non-uniform handle.
    handles_passed: &'a mut FxHashMap<FunctionId, Vec<usize>>,
}

impl Spreader<'_> {
    /// Returns whether a non-uniform value leaves the block.
    fn block(&mut self, block: Block) -> bool {
        let mut last_varies = false;
        for inst in self.function[block].insts.clone() {
            let mut varies = self.function[inst].flags.contains(InstFlags::NON_UNIFORM) || self.inherits(inst);
            for nested in self.function.blocks_of(inst) {
                varies |= self.block(nested);
            }
            if varies {
                self.varying.extend(self.function.results(inst));
            }
            self.pass_handles(inst);
            let is_needed = varies && self.needs_flag(inst);
            self.function[inst].flags.set(InstFlags::NON_UNIFORM, is_needed);
            last_varies = varies;
        }
        last_varies
    }

    fn inherits(&self, inst: Inst) -> bool {
        use Op::*;
        let op = self.function[inst].op;
        let passes_on = eval::can_evaluate(op)
            || matches!(op, Access | Load | CombineSampler | TexelPointer | Tag { .. } | If { .. } | Exit(_));
        passes_on && self.function.args(inst).iter().any(|arg| self.varying.contains(arg))
    }

    fn pointee(&self, pointer: Value) -> Option<(Space, Type)> {
        self.module.types.as_pointer(self.module.type_of(self.function, pointer))
    }

    fn needs_flag(&self, inst: Inst) -> bool {
        match (self.function[inst].op, self.function.args(inst)) {
            (Op::Access, &[base, index, ..]) => {
                let is_descriptor_array = self.pointee(base).is_some_and(|(space, ty)| {
                    matches!(space, Space::Uniform | Space::Buffer | Space::Handle)
                        && self.module.types.as_array(ty).is_some()
                });
                let is_marked = self.function[inst].flags.contains(InstFlags::NON_UNIFORM);
                is_descriptor_array && index.as_constant().is_none() && (is_marked || self.varying.contains(&index))
            }
            (Op::Load, &[pointer]) => self.is_handle(pointer),
            (op, _) => matches!(op, Op::CombineSampler | Op::TexelPointer),
        }
    }

    fn is_handle(&self, pointer: Value) -> bool {
        self.pointee(pointer).is_some_and(|(space, _)| space == Space::Handle)
    }

    fn pass_handles(&mut self, inst: Inst) {
        let Op::Call(callee) = self.function[inst].op else { return };
        for (position, &arg) in self.function.args(inst).iter().enumerate() {
            if self.varying.contains(&arg) && self.is_handle(arg) {
                self.handles_passed.entry(callee).or_default().push(position);
            }
        }
    }
}
