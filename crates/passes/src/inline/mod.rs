//! Replaces calls by copies of their callees.
//!
//! A function with one call is always inlined, and so is one that is no larger than the calls it saves. For speed,
//! so is a small one, or a somewhat larger one that is called in a loop or with a constant. A call stays if the copy
//! would nest too deeply, or would put a `discard` into a continuing block.
//!
//! The caller takes functions callees first, so that a callee is measured after its own optimisation. A function with
//! one call need not be visited: its calls are inlined once it is in its caller, so no code is copied twice.

mod returns;

use seedance_ir::{Block, Function, FunctionId, Inlining, Inst, InstFlags, MAX_CONTROL_DEPTH, Module, Op, Terminator};
use seedance_source::SideTable;

use crate::support::{Copier, Enclosing, Structure, ValueMap, take_insts};
use crate::{Goal, cost};

/// The size of a function's own heading and return, without its parameters.
const FUNCTION_SIZE: u32 = 3;
/// For speed, the largest callee that is inlined anywhere.
const SMALL: u32 = 12;
/// For speed, the largest callee that is inlined in a loop or where an argument is constant.
const WORTHWHILE: u32 = 40;

/// A function that asks to be inlined is up to this size. Without a bound, nested requests would grow exponentially.
const LARGEST_REQUESTED: u32 = 2000;

#[derive(Clone, Copy)]
struct Measures {
    size: u32,
    depth: u32,
    /// It has an exit that a continuing block must not have.
    may_end_invocation: bool,
    has_one_return: bool,
}

impl Measures {
    fn of(function: &Function) -> Self {
        let structure = Structure::of(function);
        let ends = |&inst: &Inst| matches!(function[inst].op, Op::Exit(Terminator::Discard | Terminator::Unreachable));
        let depths = structure.regions.iter().map(|&region| structure.depth(structure.block_of(region)) + 1);
        Self {
            size: structure.insts.iter().map(|&inst| cost::size_of(function, inst)).sum(),
            depth: depths.max().unwrap_or(0),
            may_end_invocation: structure.insts.iter().any(ends),
            has_one_return: returns::has_one_return(function),
        }
    }
}

/// Says whether to inline a call, given its callee and the callee's size.
pub(crate) type Choice<'a> = &'a mut dyn FnMut(Inst, &Function, u32) -> bool;

pub(crate) struct Inliner {
    goal: Goal,
    calls: SideTable<FunctionId, u32>,
    measures: SideTable<FunctionId, Option<Measures>>,
    /// The functions with one call that could not be inlined.
    stranded: Vec<FunctionId>,
}

impl Inliner {
    pub(crate) fn new(module: &Module, functions: &[FunctionId], goal: Goal) -> Self {
        let mut calls = SideTable::default();
        functions.iter().flat_map(|&id| module.callees(id)).for_each(|callee| calls[callee] += 1);
        Self { goal, calls, measures: SideTable::default(), stranded: Vec::new() }
    }

    pub(crate) fn has_one_call(&self, id: FunctionId) -> bool {
        self.calls[id] == 1
    }

    /// A function that was skipped for having one call, and turned out not to be inlined.
    pub(crate) fn next_stranded(&mut self) -> Option<FunctionId> {
        self.stranded.pop()
    }

    /// Inlines the calls in `id` that are worth it. Returns whether there were any.
    pub(crate) fn inline_into(&mut self, module: &mut Module, id: FunctionId) -> bool {
        self.expand(module, id, None)
    }

    /// Inlines the calls in `id` that `choose` picks, whatever their worth. No callee changes, so one that has several
    /// returns is not offered.
    pub(crate) fn inline_chosen(module: &mut Module, id: FunctionId, choose: Choice<'_>) -> bool {
        Self::new(module, &[], Goal::Speed).expand(module, id, Some(choose))
    }

    fn expand(&mut self, module: &mut Module, id: FunctionId, choose: Option<Choice<'_>>) -> bool {
        self.measures[id] = None;
        module.edit(id, |module, function| {
            let (body, map) = (function.body(), ValueMap::default());
            let mut expansion = Expansion { inliner: self, choose, module, function, map, inlined: false };
            expansion.block(body, Enclosing::default());
            expansion.inlined
        })
    }

    fn measures(&mut self, module: &Module, id: FunctionId) -> Measures {
        *self.measures[id].get_or_insert_with(|| Measures::of(&module.functions[id]))
    }

    fn is_worthwhile(&self, caller: &Function, call: Inst, callee: FunctionId, size: u32, around: Enclosing) -> bool {
        let (calls, args) = (u64::from(self.calls[callee]), caller.args(call));
        let kept = u64::from(size + FUNCTION_SIZE + args.len() as u32) + calls * u64::from(cost::size_of(caller, call));
        let may_gain = around.innermost_loop.is_some() || args.iter().any(|arg| arg.as_constant().is_some());
        calls * u64::from(size) <= kept || self.goal == Goal::Speed && size <= if may_gain { WORTHWHILE } else { SMALL }
    }
}

struct Expansion<'a, 'c> {
    inliner: &'a mut Inliner,
    choose: Option<Choice<'c>>,
    module: &'a mut Module,
    function: &'a mut Function,
    map: ValueMap,
    inlined: bool,
}

impl Expansion<'_, '_> {
    fn block(&mut self, block: Block, enclosing: Enclosing) {
        let mut pending = take_insts(self.function, block);
        pending.reverse();
        while let Some(inst) = pending.pop() {
            self.map.apply(self.function, inst);
            let op = self.function[inst].op;
            match op {
                Op::Call(callee) if self.prepare_callee(inst, callee, enclosing) => {
                    pending.extend(self.copy(inst, callee).into_iter().rev());
                    continue;
                }
                _ if op.is_region() => {
                    for (nested, around) in enclosing.blocks_of(self.function, inst) {
                        self.block(nested, around);
                    }
                }
                _ => {}
            }
            self.function[block].insts.push(inst);
        }
    }

    /// Decides whether to inline `call`, and if so leaves `callee` with one return.
    fn prepare_callee(&mut self, call: Inst, callee: FunctionId, enclosing: Enclosing) -> bool {
        let measures = self.inliner.measures(self.module, callee);
        let added_depth = if measures.has_one_return { 0 } else { returns::MOST_ADDED_DEPTH };
        let fits = (enclosing.depth + measures.depth + added_depth) as usize <= MAX_CONTROL_DEPTH;
        let inlining = self.module.functions[callee].inlining;
        let must_stay = inlining == Some(Inlining::Never) || self.function[call].flags.contains(InstFlags::STAND_IN);
        if !fits || must_stay || enclosing.in_continuing && measures.may_end_invocation {
            if self.inliner.has_one_call(callee) {
                self.inliner.stranded.push(callee);
            }
            return false;
        }
        if let Some(choose) = &mut self.choose {
            return measures.has_one_return && choose(call, &self.module.functions[callee], measures.size);
        }
        let is_worthwhile = inlining == Some(Inlining::Always) && measures.size <= LARGEST_REQUESTED
            || self.inliner.is_worthwhile(self.function, call, callee, measures.size, enclosing);
        if is_worthwhile && !measures.has_one_return {
            self.module.edit(callee, returns::merge);
            self.inliner.measures[callee] =
                Some(Measures { size: measures.size, ..Measures::of(&self.module.functions[callee]) });
        }
        is_worthwhile
    }

    /// The instructions that replace `call`.
    fn copy(&mut self, call: Inst, callee: FunctionId) -> Vec<Inst> {
        let callee = &self.module.functions[callee];
        let (&exit, code) = callee[callee.body()].insts.split_last().expect("a return");
        let mut copier = Copier::between(callee, self.function);
        copier.map.insert_all(callee.params(callee.body()), copier.target.args(call));
        let copies = code.iter().map(|&inst| copier.inst(inst)).collect();
        let returned = copier.args(exit);
        self.map.insert_all(self.function.results(call), &returned);
        self.inlined = true;
        copies
    }
}
