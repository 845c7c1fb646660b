//! Functions, blocks and instructions.
//!
//! Arenas only grow. An instruction is part of the function while a block lists it, and a block while an instruction
//! that is part of the function owns it. A value is visible after its definition in the same block, and in the
//! blocks nested there.

use std::ops::{Index, IndexMut};

use seedance_source::{Arena, Handle, List, Name, Pool, Span};
use smallvec::SmallVec;

use crate::named::named_enum;
use crate::{Effects, Math, Op, Scalar, Terminator, Type, Value};

/// How deep regions may nest, as in SPIR-V.
pub const MAX_CONTROL_DEPTH: usize = 1023;

seedance_source::handle! {
    pub struct Inst;
    pub struct Block;
    /// The result of an instruction or the parameter of a block.
    pub struct Local;
    /// The cases of one switch.
    pub struct Cases;
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct InstFlags: u8 {
        /// Computed exactly as written: no reassociation, no contraction.
        const PRECISE = 1;
        /// May be computed at medium precision.
        const RELAXED = 1 << 1;
        /// The result, an index, pointer or handle, may differ between invocations.
        const NON_UNIFORM = 1 << 2;
        /// A memory access that is neither removed nor merged with another.
        const VOLATILE = 1 << 3;
        /// A loop that should be unrolled, or a branch that should be flattened.
        const STRAIGHTEN = 1 << 4;
        /// A loop that should not be unrolled, or a branch that should not be flattened.
        const KEEP_BRANCHES = 1 << 5;
        /// A call that stands for those that the device makes when its result is an operand of an intrinsic. Passes
        /// may change the callee's body, but neither its signature nor the call.
        const STAND_IN = 1 << 7;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct InstData {
    pub op: Op,
    pub flags: InstFlags,
    pub span: Span,
    args: List<Value>,
    results: List<Value>,
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    /// In order, the terminator last.
    pub insts: Vec<Inst>,
    params: List<Value>,
}

#[derive(Clone, Debug)]
pub struct Case {
    /// The selector values that lead here, as [`Constants::as_integer`](crate::Constants::as_integer) gives them.
    pub values: SmallVec<[i64; 2]>,
    pub is_default: bool,
    pub block: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    Result(Inst),
    Param(Block),
}

#[derive(Clone, Copy, Debug)]
struct LocalData {
    ty: Type,
    definition: Definition,
}

named_enum! {
    /// What the source asks for a function's calls.
    pub enum Inlining {
        Always = "inline",
        Never = "noinline",
    }
}

/// A function. The default is an empty shell with no body, which stands in while the real one is being edited.
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: Option<Name>,
    pub span: Span,
    /// The return value, if there is one, then the `out` and `inout` parameters.
    pub result_types: Vec<Type>,
    /// The semantic tag of the first result.
    pub tag: Option<Name>,
    /// The body, and the lexical scopes in it that declare something, in any order.
    pub scopes: Vec<Span>,
    pub inlining: Option<Inlining>,
    insts: Arena<Inst, InstData>,
    blocks: Arena<Block, BlockData>,
    locals: Arena<Local, LocalData>,
    cases: Arena<Cases, Vec<Case>>,
    lists: Pool<Value>,
}

impl Function {
    /// A function with an empty body.
    pub fn new(name: Option<Name>, result_types: Vec<Type>, span: Span) -> Self {
        const TYPICAL_INSTS: usize = 64;
        Self::with_capacity(name, result_types, span, TYPICAL_INSTS)
    }

    /// Like [`new`](Self::new), with room for this many instructions.
    pub fn with_capacity(name: Option<Name>, result_types: Vec<Type>, span: Span, insts: usize) -> Self {
        let mut function = Self {
            name,
            span,
            result_types,
            insts: Arena::with_capacity(insts),
            locals: Arena::with_capacity(insts),
            lists: Pool::with_capacity(3 * insts),
            ..Self::default()
        };
        function.blocks.push(BlockData { insts: Vec::with_capacity(insts.min(256)), params: List::EMPTY });
        function
    }

    /// The outermost block. Its parameters are the function's.
    pub fn body(&self) -> Block {
        Handle::from_index(0)
    }

    pub fn has_body(&self) -> bool {
        !self.blocks.is_empty()
    }

    /// An upper bound on the indices of instructions, for sizing tables.
    pub fn inst_capacity(&self) -> usize {
        self.insts.len()
    }

    pub fn local_capacity(&self) -> usize {
        self.locals.len()
    }

    pub fn add_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    pub fn add_cases(&mut self, cases: Vec<Case>) -> Cases {
        self.cases.push(cases)
    }

    /// Makes an instruction that is in no block yet.
    pub fn add_inst(&mut self, op: Op, args: &[Value], results: &[Type], flags: InstFlags, span: Span) -> Inst {
        let args = self.lists.add_few(args);
        let definition = Definition::Result(Handle::from_index(self.insts.len()));
        let define = |&ty| self.locals.push(LocalData { ty, definition }).into();
        let results = if results.is_empty() { List::EMPTY } else { self.lists.add(results.iter().map(define)) };
        self.insts.push(InstData { op, flags, span, args, results })
    }

    /// Like [`add_inst`](Self::add_inst), for the usual instruction with one result, which it also gives.
    #[inline(always)]
    pub fn add_value(&mut self, op: Op, args: &[Value], ty: Type, flags: InstFlags, span: Span) -> (Inst, Value) {
        let definition = Definition::Result(Handle::from_index(self.insts.len()));
        let result = self.locals.push(LocalData { ty, definition }).into();
        let (args, results) = self.lists.add_followed(args, result);
        (self.insts.push(InstData { op, flags, span, args, results }), result)
    }

    pub fn add_param(&mut self, block: Block, ty: Type) -> Value {
        let param = self.locals.push(LocalData { ty, definition: Definition::Param(block) }).into();
        self.blocks[block].params = self.lists.extended(self.blocks[block].params, [param]);
        param
    }

    pub fn add_result(&mut self, inst: Inst, ty: Type) -> Value {
        let result = self.locals.push(LocalData { ty, definition: Definition::Result(inst) }).into();
        self.insts[inst].results = self.lists.extended(self.insts[inst].results, [result]);
        result
    }

    #[inline]
    pub fn args(&self, inst: Inst) -> &[Value] {
        &self.lists[self.insts[inst].args]
    }

    #[inline]
    pub fn args_mut(&mut self, inst: Inst) -> &mut [Value] {
        &mut self.lists[self.insts[inst].args]
    }

    pub fn set_args(&mut self, inst: Inst, args: &[Value]) {
        self.insts[inst].args = self.lists.add(args.iter().copied());
    }

    pub fn add_args(&mut self, inst: Inst, args: impl IntoIterator<Item = Value>) {
        self.insts[inst].args = self.lists.extended(self.insts[inst].args, args);
    }

    #[inline]
    pub fn results(&self, inst: Inst) -> &[Value] {
        &self.lists[self.insts[inst].results]
    }

    /// The first result of an instruction that has one.
    #[inline]
    pub fn result(&self, inst: Inst) -> Value {
        self.results(inst)[0]
    }

    #[inline]
    pub fn params(&self, block: Block) -> &[Value] {
        &self.lists[self.blocks[block].params]
    }

    /// Keeps the arguments for whose position and value `keep` is true.
    pub fn retain_args(&mut self, inst: Inst, keep: impl FnMut(usize, Value) -> bool) {
        retain(&mut self.lists, &mut self.insts[inst].args, keep);
    }

    pub fn retain_results(&mut self, inst: Inst, keep: impl FnMut(usize, Value) -> bool) {
        retain(&mut self.lists, &mut self.insts[inst].results, keep);
    }

    pub fn retain_params(&mut self, block: Block, keep: impl FnMut(usize, Value) -> bool) {
        retain(&mut self.lists, &mut self.blocks[block].params, keep);
    }

    #[inline]
    pub fn local_type(&self, local: Local) -> Type {
        self.locals[local].ty
    }

    pub fn set_local_type(&mut self, local: Local, ty: Type) {
        self.locals[local].ty = ty;
    }

    #[inline]
    pub fn definition(&self, local: Local) -> Definition {
        self.locals[local].definition
    }

    /// The instruction that `value` is a result of.
    #[inline]
    pub fn producer(&self, value: Value) -> Option<Inst> {
        match self.definition(value.as_local()?) {
            Definition::Result(inst) => Some(inst),
            Definition::Param(_) => None,
        }
    }

    /// The pointer that `pointer` was derived from: a global, a variable or a parameter.
    pub fn root(&self, mut pointer: Value) -> Value {
        while let Some(inst) =
            self.producer(pointer).filter(|&inst| matches!(self[inst].op, Op::Access | Op::TexelPointer))
        {
            pointer = self.args(inst)[0];
        }
        pointer
    }

    /// How `block` ends, unless it is still being built.
    pub fn terminator(&self, block: Block) -> Option<(Inst, Terminator)> {
        let &last = self[block].insts.last()?;
        if let Op::Exit(terminator) = self[last].op { Some((last, terminator)) } else { None }
    }

    /// The blocks that `inst` owns, in order.
    pub fn blocks_of(&self, inst: Inst) -> SmallVec<[Block; 4]> {
        match self[inst].op {
            Op::If { then: first, otherwise: second } | Op::Loop { body: first, continuing: second } => {
                SmallVec::from_slice(&[first, second])
            }
            Op::Switch(cases) => self[cases].iter().map(|case| case.block).collect(),
            _ => SmallVec::new(),
        }
    }

    /// Visits the instructions in `block` and the blocks nested in it, in the order of the text form.
    pub fn walk(&self, block: Block, visit: &mut impl FnMut(Inst)) {
        for &inst in &self[block].insts {
            visit(inst);
            if self[inst].op.is_region() {
                self.blocks_of(inst).into_iter().for_each(|nested| self.walk(nested, visit));
            }
        }
    }

    /// Every instruction of the function, in the order of [`walk`](Self::walk).
    pub fn all_insts(&self) -> Vec<Inst> {
        let mut all = Vec::with_capacity(self.insts.len());
        self.walk(self.body(), &mut |inst| all.push(inst));
        all
    }

    /// [`Op::effects`], refined by the instruction's flags and types.
    pub fn effects(&self, inst: Inst) -> Effects {
        let InstData { op, flags, .. } = self[inst];
        let gives_floats = || {
            let result = self.result(inst).as_local();
            result.and_then(|local| self.local_type(local).component()).is_some_and(Scalar::is_float)
        };
        match op {
            _ if flags.contains(InstFlags::VOLATILE) => Effects::empty(),
            Op::Math(Math::Div | Math::Mod) if gives_floats() => Effects::PURE,
            _ => op.effects(),
        }
    }
}

fn retain(pool: &mut Pool<Value>, list: &mut List<Value>, mut keep: impl FnMut(usize, Value) -> bool) {
    let values = &mut pool[*list];
    let mut kept = 0;
    for position in 0..values.len() {
        if keep(position, values[position]) {
            values[kept] = values[position];
            kept += 1;
        }
    }
    *list = list.prefix(kept);
}

macro_rules! index_by {
    ($($handle:ty => $field:ident: $item:ty),+) => {$(
        impl Index<$handle> for Function {
            type Output = $item;

            #[inline]
            fn index(&self, handle: $handle) -> &$item {
                &self.$field[handle]
            }
        }

        impl IndexMut<$handle> for Function {
            #[inline]
            fn index_mut(&mut self, handle: $handle) -> &mut $item {
                &mut self.$field[handle]
            }
        }
    )+};
}

index_by!(Inst => insts: InstData, Block => blocks: BlockData, Cases => cases: Vec<Case>);
