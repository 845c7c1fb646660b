//! Deep copies of instructions and blocks, within a function or from one into another.

use seedance_ir::{Block, Function, Inst, InstData, Op, Type, Value, Values};
use smallvec::SmallVec;

use super::ValueMap;

/// Copies code into `target`. An argument that [`map`](Self::map) does not know is used as it is, which within one
/// function is right for the values defined outside the copied code.
pub struct Copier<'a> {
    /// From the values of the original to those of the latest copy.
    pub map: ValueMap,
    pub target: &'a mut Function,
    source: Option<&'a Function>,
}

impl<'a> Copier<'a> {
    pub fn within(function: &'a mut Function) -> Self {
        Self { map: ValueMap::default(), target: function, source: None }
    }

    pub fn between(source: &'a Function, target: &'a mut Function) -> Self {
        Self { map: ValueMap::for_function(source), target, source: Some(source) }
    }

    /// A copy of `function` that holds only what is part of it, numbered in order.
    pub fn function(function: &Function) -> Function {
        let mut copy = Function::new(function.name, function.result_types.clone(), function.span);
        (copy.tag, copy.inlining) = (function.tag, function.inlining);
        let body = copy.body();
        Copier::between(function, &mut copy).fill(function.body(), body);
        copy
    }

    pub fn source(&self) -> &Function {
        self.source.unwrap_or(self.target)
    }

    /// The arguments of the original `inst`, as values of the copy.
    pub fn args(&self, inst: Inst) -> Values {
        self.source().args(inst).iter().map(|&arg| self.map.get(arg)).collect()
    }

    /// A copy of `inst` and of the blocks it owns, which is in no block yet.
    pub fn inst(&mut self, inst: Inst) -> Inst {
        let InstData { op, flags, span, .. } = self.source()[inst];
        let op = if op.is_region() { self.region(op) } else { op };
        let types: SmallVec<[Type; 2]> = self.source().results(inst).iter().map(|&old| self.type_of(old)).collect();
        let copy = self.target.add_inst(op, &self.args(inst), &types, flags, span);
        self.map.insert_all(self.source.unwrap_or(self.target).results(inst), self.target.results(copy));
        copy
    }

    /// A copy of `block` with parameters of its own.
    pub fn block(&mut self, block: Block) -> Block {
        let copy = self.target.add_block();
        self.fill(block, copy);
        copy
    }

    fn fill(&mut self, block: Block, copy: Block) {
        for param in Values::from_slice(self.source().params(block)) {
            let new = self.target.add_param(copy, self.type_of(param));
            self.map.insert(param, new);
        }
        let mut insts = self.source()[block].insts.clone();
        insts.iter_mut().for_each(|inst| *inst = self.inst(*inst));
        self.target[copy].insts = insts;
    }

    fn region(&mut self, op: Op) -> Op {
        match op {
            Op::If { then, otherwise } => Op::If { then: self.block(then), otherwise: self.block(otherwise) },
            Op::Loop { body, continuing } => Op::Loop { body: self.block(body), continuing: self.block(continuing) },
            Op::Switch(cases) => {
                let mut cases = self.source()[cases].clone();
                cases.iter_mut().for_each(|case| case.block = self.block(case.block));
                Op::Switch(self.target.add_cases(cases))
            }
            _ => op,
        }
    }

    fn type_of(&self, local: Value) -> Type {
        self.source().local_type(local.as_local().expect("a result or a parameter"))
    }
}
