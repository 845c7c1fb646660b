//! Sparse conditional constant propagation (Wegman and Zadeck), over the whole module.
//!
//! Code is taken to be unreached, and a value to be constant, until shown otherwise. Values flow through regions,
//! into the parameters of callees and out of their results, but not through memory. Each value found to be one
//! constant, or a pointer to one global, is replaced by it. [`simplify`](crate::simplify) then folds the branches.
//! A specialization constant is passed on like any other, but a branch on it goes both ways.

use seedance_ir::{Block, Function, FunctionId, Inst, InstFlags, Local, Module, Op, Terminator, Value, Values};
use seedance_source::SideTable;
use smallvec::SmallVec;

use crate::support::{Structure, Target, ValueMap, case_for, fold_inst};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Fact {
    /// Nothing that is reached gives it a value yet.
    #[default]
    Unset,
    Known(Value),
    Varying,
}

impl Fact {
    fn meet(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unset, fact) | (fact, Self::Unset) => fact,
            _ if self == other => self,
            _ => Self::Varying,
        }
    }
}

type Facts = SmallVec<[Fact; 6]>;
/// Some of an instruction's arguments.
type Positions = std::ops::Range<usize>;

/// One argument of an instruction, in a list of the uses of its value.
#[derive(Clone, Copy)]
struct Use {
    inst: Inst,
    position: u32,
    previous: Option<u32>,
}

/// What is known of one function.
struct Analysis {
    function: Function,
    structure: Structure,
    facts: SideTable<Local, Fact>,
    is_reached: SideTable<Inst, bool>,
    /// Where in its block each reached region is.
    places: SideTable<Inst, u32>,
    /// The uses by reached instructions of the values that may yet change.
    uses: Vec<Use>,
    last_use: SideTable<Local, Option<u32>>,
    returned: Facts,
    callers: Vec<(usize, Inst)>,
}

impl Analysis {
    fn new(function: Function) -> Self {
        Self {
            structure: Structure::of(&function),
            facts: SideTable::with_len(function.local_capacity()),
            is_reached: SideTable::with_len(function.inst_capacity()),
            places: SideTable::default(),
            uses: Vec::new(),
            last_use: SideTable::default(),
            returned: Facts::from_elem(Fact::Unset, function.result_types.len()),
            callers: Vec::new(),
            function,
        }
    }

    fn fact(&self, value: Value) -> Fact {
        value.as_local().map_or(Fact::Known(value), |local| self.facts[local])
    }
}

enum Work {
    /// Control reaches this place in a block.
    Reach(Block, usize),
    /// The fact about this value has changed.
    Changed(Local),
}

struct Solver<'a> {
    module: &'a mut Module,
    analyses: Vec<Analysis>,
    /// Where each function is in `analyses`.
    indices: SideTable<FunctionId, usize>,
    pending: Vec<(usize, Work)>,
}

/// Returns the functions that it changed.
pub(crate) fn propagate(module: &mut Module, functions: &[FunctionId]) -> Vec<FunctionId> {
    let analyses = functions.iter().map(|&id| Analysis::new(std::mem::take(&mut module.functions[id]))).collect();
    let mut solver = Solver { module, analyses, indices: SideTable::default(), pending: Vec::new() };
    functions.iter().enumerate().for_each(|(index, &id)| solver.indices[id] = index);
    solver.solve();

    let mut changed = Vec::new();
    for (&id, mut analysis) in functions.iter().zip(solver.analyses) {
        changed.extend(substitute(&mut analysis).then_some(id));
        module.functions[id] = analysis.function;
    }
    changed
}

fn substitute(analysis: &mut Analysis) -> bool {
    let (mut map, mut changed) = (ValueMap::default(), false);
    for &inst in &analysis.structure.insts {
        for &arg in analysis.function.args(inst).iter().filter(|arg| arg.as_local().is_some()) {
            if let Fact::Known(constant) = analysis.fact(arg) {
                map.insert(arg, constant);
                changed = true;
            }
        }
        map.apply(&mut analysis.function, inst);
    }
    changed
}

impl Solver<'_> {
    fn solve(&mut self) {
        let entry = self.indices[self.module.entry.function];
        self.enter(entry, self.analyses[entry].function.body());
        while let Some((at, work)) = self.pending.pop() {
            match work {
                Work::Reach(block, place) => self.reach(at, block, place),
                Work::Changed(local) => {
                    let mut link = self.analyses[at].last_use[local];
                    while let Some(Use { inst, position, previous }) =
                        link.map(|it| self.analyses[at].uses[it as usize])
                    {
                        self.visit(at, inst, position as usize..position as usize + 1);
                        link = previous;
                    }
                }
            }
        }
    }

    fn enter(&mut self, at: usize, block: Block) {
        self.pending.push((at, Work::Reach(block, 0)));
    }

    /// Visits instructions from `start` up to the next region, whose exits decide whether control goes on.
    fn reach(&mut self, at: usize, block: Block, start: usize) {
        for place in start..self.analyses[at].function[block].insts.len() {
            let analysis = &mut self.analyses[at];
            let inst = analysis.function[block].insts[place];
            if std::mem::replace(&mut analysis.is_reached[inst], true) {
                return;
            }
            let (op, args) = (analysis.function[inst].op, analysis.function.args(inst));
            for (arg, position) in args.iter().zip(0..) {
                if let Some(local) = arg.as_local().filter(|&local| analysis.facts[local] != Fact::Varying) {
                    let previous = analysis.last_use[local].replace(analysis.uses.len() as u32);
                    analysis.uses.push(Use { inst, position, previous });
                }
            }
            let all = 0..args.len();
            if op.is_region() {
                analysis.places[inst] = place as u32;
                return self.visit(at, inst, all);
            }
            if let Op::Call(callee) = op {
                self.analyses[self.indices[callee]].callers.push((at, inst));
                self.receive_results(at, inst, self.indices[callee]);
            }
            self.visit(at, inst, all);
        }
    }

    fn lower(&mut self, at: usize, value: Value, fact: Fact) {
        let Some(local) = value.as_local() else { return };
        let analysis = &mut self.analyses[at];
        let lowered = analysis.facts[local].meet(fact);
        if std::mem::replace(&mut analysis.facts[local], lowered) != lowered && analysis.last_use[local].is_some() {
            self.pending.push((at, Work::Changed(local)));
        }
    }

    /// Passes the arguments of `inst` at `positions` to `target`, in the function `to`, but for the first `skipped`.
    fn pass(&mut self, (at, inst): (usize, Inst), positions: Positions, skipped: usize, (to, target): (usize, Target)) {
        for position in positions.start.max(skipped)..positions.end {
            let fact = self.analyses[at].fact(self.analyses[at].function.args(inst)[position]);
            self.lower(to, target.values(&self.analyses[to].function)[position - skipped], fact);
        }
    }

    /// Takes into account the arguments of `inst` at `positions`.
    fn visit(&mut self, at: usize, inst: Inst, positions: Positions) {
        let analysis = &self.analyses[at];
        match analysis.function[inst].op {
            Op::If { .. } | Op::Switch(_) => {
                // A new selector may open cases that have not been given the carried values.
                let positions = if positions.start == 0 { 0..analysis.function.args(inst).len() } else { positions };
                for block in self.chosen_blocks(at, inst) {
                    self.pass((at, inst), positions.clone(), 1, (at, Target::Params(block)));
                    self.enter(at, block);
                }
            }
            Op::Loop { body, .. } => {
                self.pass((at, inst), positions, 0, (at, Target::Params(body)));
                self.enter(at, body);
            }
            Op::Call(callee) => {
                let (callee, body) = (self.indices[callee], analysis.function.body());
                self.pass((at, inst), positions, 0, (callee, Target::Params(body)));
                self.enter(callee, body);
            }
            Op::Exit(Terminator::Return) => self.give_results(at, inst, positions),
            Op::Exit(_) => {
                let Some(target) = analysis.structure.target(inst) else { return };
                let next = match target {
                    Target::Params(block) => Work::Reach(block, 0),
                    Target::Results(it) => {
                        Work::Reach(analysis.structure.block_of(it), analysis.places[it] as usize + 1)
                    }
                };
                self.pending.push((at, next));
                self.pass((at, inst), positions, 0, (at, target));
            }
            _ => self.evaluate(at, inst),
        }
    }

    /// The blocks that an `if` or a `switch` may go to.
    fn chosen_blocks(&self, at: usize, region: Inst) -> SmallVec<[Block; 4]> {
        let (analysis, function) = (&self.analyses[at], &self.analyses[at].function);
        let chosen = match (analysis.fact(function.args(region)[0]), function[region].op) {
            (Fact::Unset, _) => return SmallVec::new(),
            (Fact::Known(value), Op::If { then, otherwise }) => {
                self.module.bool_of(value).map(|truth| if truth { then } else { otherwise })
            }
            (Fact::Known(value), Op::Switch(cases)) => self
                .module
                .integer_of(value)
                .and_then(|it| case_for(&function[cases], it))
                .map(|at| function[cases][at].block),
            _ => None,
        };
        chosen.map_or_else(|| function.blocks_of(region), |block| SmallVec::from_slice(&[block]))
    }

    fn give_results(&mut self, at: usize, exit: Inst, positions: Positions) {
        let (analysis, mut changed) = (&mut self.analyses[at], false);
        for position in positions {
            let fact = analysis.returned[position].meet(analysis.fact(analysis.function.args(exit)[position]));
            changed |= std::mem::replace(&mut analysis.returned[position], fact) != fact;
        }
        if changed {
            analysis.callers.clone().into_iter().for_each(|(caller, call)| self.receive_results(caller, call, at));
        }
    }

    fn receive_results(&mut self, at: usize, call: Inst, callee: usize) {
        if self.analyses[at].function[call].flags.contains(InstFlags::STAND_IN) {
            return self.lower(at, self.analyses[at].function.result(call), Fact::Varying);
        }
        for (position, fact) in self.analyses[callee].returned.clone().into_iter().enumerate() {
            self.lower(at, self.analyses[at].function.results(call)[position], fact);
        }
    }

    fn evaluate(&mut self, at: usize, inst: Inst) {
        let analysis = &self.analyses[at];
        let (function, mut known) = (&analysis.function, Values::new());
        for &arg in function.args(inst) {
            match analysis.fact(arg) {
                Fact::Known(value) => known.push(value),
                Fact::Varying => break,
                Fact::Unset => return,
            }
        }
        let chosen = match (function[inst].op, known.first().and_then(|&first| self.module.bool_of(first))) {
            (Op::Select | Op::MaskIf, Some(truth)) => {
                Some(analysis.fact(function.args(inst)[if truth { 1 } else { 2 }]))
            }
            _ => None,
        };
        let is_constant = known.len() == function.args(inst).len();
        let folded = if is_constant { fold_inst(self.module, function, inst, &known) } else { None };
        for position in 0..function.results(inst).len() {
            let fact = chosen.or(folded.as_ref().map(|folded| Fact::Known(folded[position].into())));
            self.lower(at, self.analyses[at].function.results(inst)[position], fact.unwrap_or(Fact::Varying));
        }
    }
}
