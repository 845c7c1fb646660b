//! Simplifies instructions, numbers values and folds branches, in one forward walk.
//!
//! Each instruction is folded, or rewritten by the rules of [`algebra`], [`logic`], [`vectors`] and [`composites`],
//! and then looked up in [`numbering`]. What a rule builds goes the same way, so the rules compose. [`branches`]
//! treats the regions. What becomes unused is left for [`dead`](crate::dead).
//!
//! A specialization constant is never taken for its default. Floats may be reassociated with constants, and are
//! taken to be finite with an unsigned zero where that removes an operation (`x * 0`), unless they are `precise`.

mod algebra;
mod branches;
mod composites;
mod logic;
mod numbering;
mod vectors;

use seedance_ir::fold::fold;
use seedance_ir::{Block, Builder, Function, Inst, InstData, InstFlags, Math, Module, Op, Type, Value, Values};

pub(crate) use self::numbering::{Expressions, is_numbered};
use crate::context::Context;
use crate::support::{Enclosing, Exits, Scopes, ValueMap, append, fold_inst, take_insts};

/// How many rules may fire within one another, which bounds the work for one instruction.
const MOST_NESTED_RULES: u32 = 12;

pub(crate) fn run(module: &mut Module, function: &mut Function, context: &Context) {
    let body = function.body();
    let mut simplifier = Simplifier {
        map: ValueMap::for_function(function),
        exits: Exits::for_function(function),
        expressions: Expressions::with_capacity(function[body].insts.len()),
        builder: Builder::new(module, function, body),
        context,
        scopes: Scopes::default(),
        assumed: Vec::new(),
        nested_rules: 0,
        has_late_replacements: false,
    };
    simplifier.block(body, Enclosing::default(), None);
    if simplifier.has_late_replacements {
        simplifier.map.apply_everywhere(simplifier.builder.function);
    }
}

/// Whether control goes on after some instructions.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Continues,
    /// The current block has its terminator, and whatever followed is dropped.
    Ended,
}

struct Simplifier<'a> {
    /// Appends to the current block, with the flags of the instruction being rewritten.
    builder: Builder<'a>,
    context: &'a Context,
    map: ValueMap,
    exits: Exits,
    expressions: Expressions,
    scopes: Scopes,
    /// The conditions that `map` replaces by their truth, for the rest of an open block.
    assumed: Vec<Value>,
    nested_rules: u32,
    /// Some value was replaced after the walk had passed its uses.
    has_late_replacements: bool,
}

impl Simplifier<'_> {
    /// Walks `block`, in which a condition may be known to have some truth.
    fn block(&mut self, block: Block, enclosing: Enclosing, known: Option<(Value, bool)>) {
        let outer = std::mem::replace(&mut self.builder.block, block);
        let (scope, assumed) = (self.scopes.open(block), self.assumed.len());
        known.into_iter().for_each(|(condition, truth)| self.assume(condition, truth));
        let insts = take_insts(self.builder.function, block);
        self.insts(&insts, enclosing);
        self.assumed.drain(assumed..).for_each(|condition| self.map.remove(condition));
        self.scopes.close(scope);
        self.builder.block = outer;
    }

    fn assume(&mut self, condition: Value, truth: bool) {
        if condition.as_local().is_some() {
            self.map.insert(condition, self.builder.module.constants.bool(truth).into());
            self.assumed.push(condition);
        }
    }

    fn insts(&mut self, insts: &[Inst], enclosing: Enclosing) -> Flow {
        for &inst in insts {
            self.map.apply(self.builder.function, inst);
            match self.builder.function[inst].op {
                Op::Exit(terminator) => {
                    let target = enclosing.target(self.builder.function, terminator);
                    target.into_iter().for_each(|target| self.exits.add(inst, target));
                    append(&mut self.builder, inst);
                    return Flow::Ended;
                }
                op if op.is_region() => {
                    if self.region(inst, enclosing) == Flow::Ended {
                        return Flow::Ended;
                    }
                }
                _ => self.inst(inst),
            }
        }
        Flow::Continues
    }

    fn inst(&mut self, inst: Inst) {
        let Builder { module, function, .. } = &mut self.builder;
        let (InstData { op, flags, span, .. }, args) = (function[inst], Values::from_slice(function.args(inst)));
        if let Some(folded) = fold_inst(module, function, inst, &args) {
            return self.map.insert_folded(function.results(inst), &folded);
        }
        // These flags belong to this very instruction.
        if let [result] = *function.results(inst)
            && !flags.intersects(InstFlags::NON_UNIFORM | InstFlags::VOLATILE)
        {
            (self.builder.flags, self.builder.span) = (flags, span);
            if let Some(simpler) = self.rewrite(op, &args, self.type_of(result)) {
                return self.map.insert(result, simpler);
            }
        }
        let numbered = self.number(inst);
        if numbered != inst {
            self.map.insert_all(self.builder.function.results(inst), self.builder.function.results(numbered));
        }
    }

    /// An earlier instruction that computes the same as `inst`, or else `inst`, appended.
    fn number(&mut self, inst: Inst) -> Inst {
        let Builder { module, function, block, .. } = &self.builder;
        if is_numbered(module, function, inst, self.context)
            && let Some(earlier) = self.expressions.find_or_add(function, inst, *block, &self.scopes)
        {
            return earlier;
        }
        append(&mut self.builder, inst);
        inst
    }

    /// Something simpler that stands for the result of `op`. The rules only build if they then succeed.
    fn rewrite(&mut self, op: Op, args: &[Value], ty: Type) -> Option<Value> {
        if self.nested_rules == MOST_NESTED_RULES {
            return None;
        }
        self.nested_rules += 1;
        let is_vector = |ty: Type| ty.as_numeric().is_some_and(|numeric| numeric.is_vector());
        let simpler = match (op, args) {
            (Op::Math(op), _) => self.logic(op, args, ty).or_else(|| self.algebra(op, args, ty)),
            (Op::Select | Op::MaskIf, &[condition, a, b]) => self.select(op, condition, a, b, ty),
            (Op::Convert | Op::Bitcast, &[value]) => self.conversion(op, value, ty),
            (Op::Extract(lane), &[vector]) if is_vector(self.type_of(vector)) => self.extract_lane(vector, lane, ty),
            (Op::Construct | Op::Insert(_) | Op::Shuffle(_), _) if is_vector(ty) => self.gather_lanes(op, args, ty),
            _ => self.composite(op, args, ty),
        };
        self.nested_rules -= 1;
        simpler
    }

    /// The result of a new operation, simplified like any other.
    fn emit(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        if let Some(folded) = fold(self.builder.module, op, args, &[ty]) {
            return folded[0].into();
        }
        self.rewrite(op, args, ty).unwrap_or_else(|| self.emit_as_is(op, args, ty))
    }

    fn emit_as_is(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        let inst = self.builder.function.add_inst(op, args, &[ty], self.builder.flags, self.builder.span);
        let inst = self.number(inst);
        self.builder.function.result(inst)
    }

    fn math(&mut self, op: Math, args: &[Value], ty: Type) -> Value {
        self.emit(Op::Math(op), args, ty)
    }

    fn type_of(&self, value: Value) -> Type {
        self.builder.type_of(value)
    }

    /// The operation and the arguments that gave `value`, unless a rule must not look at them.
    #[inline]
    fn origin(&self, value: Value) -> Option<(Op, &[Value])> {
        let function = &*self.builder.function;
        let inst = function.producer(value)?;
        let is_opaque = function[inst].flags.intersects(InstFlags::NON_UNIFORM | InstFlags::VOLATILE);
        (!is_opaque).then(|| (function[inst].op, function.args(inst)))
    }
}
