//! Promotes variables to SSA values.
//!
//! A variable is promoted if it is only loaded and stored, by paths that are constant except into a vector, and holds
//! no large array and none of specialized length. Its parts become extracts and inserts, and it reads as zero before
//! its first store. Regions gain parameters and results for the variables that they change, after any they had.
//! What becomes constant is folded.
//!
//! After a [survey](survey), one walk tracks each variable's value. Every exit notes what has changed since the start
//! of its target's region, and when the region ends those notes are merged.

mod state;
mod survey;

use std::ops::Range;

use seedance_ir::{Block, Builder, Function, Inst, Module, Op, Terminator, Value, Values};
use seedance_source::SideTable;
use smallvec::SmallVec;

use self::state::{Checkpoint, Held, State};
pub(crate) use self::survey::has_few_leaves;
use self::survey::{Slot, Survey};
use crate::support::{Enclosing, Target, ValueMap, fold_inst, path, take_insts};

/// Returns whether there were any.
pub(crate) fn variables(module: &mut Module, function: &mut Function) -> bool {
    let survey = Survey::of(module, function);
    if !survey.variables.values().any(|variable| variable.is_promoted) {
        return false;
    }
    let (map, body) = (ValueMap::for_function(function), function.body());
    let mut promoter = Promoter {
        builder: Builder::new(module, function, body),
        survey: &survey,
        map,
        state: State::default(),
        open_regions: Vec::new(),
        changes: Vec::new(),
        columns: SideTable::default(),
    };
    promoter.block(body, Enclosing::default());
    true
}

type Slots = SmallVec<[Slot; 8]>;

/// An exit, and the variables that have changed on the way to it.
struct Edge {
    exit: Inst,
    changes: Range<usize>,
}

struct OpenRegion {
    region: Inst,
    start: Checkpoint,
    to_results: SmallVec<[Edge; 2]>,
    /// The exits to the block that is walked next.
    to_params: SmallVec<[Edge; 2]>,
}

struct Promoter<'a> {
    builder: Builder<'a>,
    survey: &'a Survey,
    map: ValueMap,
    state: State,
    open_regions: Vec<OpenRegion>,
    /// The storage of [`Edge::changes`].
    changes: Vec<(Slot, Held)>,
    /// While arguments are being added, each variable's place among them.
    columns: SideTable<Slot, Option<u32>>,
}

impl Promoter<'_> {
    fn block(&mut self, block: Block, enclosing: Enclosing) {
        for inst in take_insts(self.builder.function, block) {
            self.builder.block = block;
            self.map.apply(self.builder.function, inst);
            if self.rewrite(inst, enclosing) {
                self.builder.function[block].insts.push(inst);
            }
        }
    }

    /// Returns whether `inst` stays.
    fn rewrite(&mut self, inst: Inst, enclosing: Enclosing) -> bool {
        let function = &*self.builder.function;
        match function[inst].op {
            Op::Variable(_) => self.survey.promoted(function.result(inst)).map(|it| self.state.declare(it)).is_none(),
            Op::Access => self.survey.promoted(function.result(inst)).is_none(),
            Op::Load | Op::Store => {
                self.survey.promoted(function.args(inst)[0]).map(|slot| self.access(inst, slot)).is_none()
            }
            Op::Exit(terminator) => {
                self.exit(inst, terminator, enclosing);
                true
            }
            op if op.is_region() => {
                self.region(inst, enclosing);
                true
            }
            _ => {
                let Some(folded) = fold_inst(self.builder.module, function, inst, function.args(inst)) else {
                    return true;
                };
                self.map.insert_folded(function.results(inst), &folded);
                false
            }
        }
    }

    fn access(&mut self, inst: Inst, slot: Slot) {
        let function = &*self.builder.function;
        self.builder.span = function[inst].span;
        let path = path::to(function, function.args(inst)[0]);
        if let [_, part] = *function.args(inst) {
            let whole = if path.is_empty() { part } else { self.value(slot) };
            self.state.set(slot, Some(path::replace(&mut self.builder, whole, &path, part)));
        } else {
            let (result, whole) = (function.result(inst), self.value(slot));
            self.map.insert(result, path::read(&mut self.builder, whole, &path));
        }
    }

    fn value(&mut self, slot: Slot) -> Value {
        self.spell_out(slot, self.state.get(slot))
    }

    fn spell_out(&mut self, slot: Slot, held: Held) -> Value {
        held.unwrap_or_else(|| self.builder.zero(self.survey.variables[slot].ty))
    }

    fn values(&mut self, slots: &[Slot]) -> Values {
        slots.iter().map(|&slot| self.value(slot)).collect()
    }

    fn exit(&mut self, exit: Inst, terminator: Terminator, enclosing: Enclosing) {
        let region = match terminator {
            Terminator::Yield | Terminator::Fallthrough => enclosing.owner,
            Terminator::BreakLoop | Terminator::Continue | Terminator::Repeat => enclosing.innermost_loop,
            Terminator::BreakSwitch => enclosing.innermost_switch,
            Terminator::Return | Terminator::Discard | Terminator::Unreachable => return,
        };
        let open = self.open_regions.iter_mut().rfind(|open| Some(open.region) == region).expect("an open region");
        let first = self.changes.len();
        self.changes.extend(self.state.changes_since(open.start));
        let edge = Edge { exit, changes: first..self.changes.len() };
        match enclosing.target(self.builder.function, terminator) {
            Some(Target::Params(_)) => open.to_params.push(edge),
            _ => open.to_results.push(edge),
        }
    }

    fn region(&mut self, region: Inst, enclosing: Enclosing) {
        let (start, blocks) = (self.state.checkpoint(), enclosing.blocks_of(self.builder.function, region));
        self.open_regions.push(OpenRegion { region, start, to_results: SmallVec::new(), to_params: SmallVec::new() });
        match self.builder.function[region].op {
            Op::Loop { .. } => self.loop_blocks(region, blocks[0], blocks[1]),
            Op::Switch(_) => self.cases(region, &blocks),
            _ => blocks.into_iter().for_each(|arm| self.nested(arm, &[], &[])),
        }
        let edges = self.open_regions.pop().expect("the region just opened").to_results;
        let changed = self.changed_on(&edges);
        self.pass_along(&edges, &changed);
        for slot in changed {
            let result = self.builder.function.add_result(region, self.survey.variables[slot].ty);
            self.state.set(slot, Some(result));
        }
    }

    /// Walks a block of the innermost open region, in which `slots` start with `values`.
    fn nested(&mut self, (block, enclosing): (Block, Enclosing), slots: &[Slot], values: &[Value]) {
        let start = self.state.checkpoint();
        self.state.enter_block();
        slots.iter().zip(values).for_each(|(&slot, &value)| self.state.set(slot, Some(value)));
        self.block(block, enclosing);
        self.state.restore(start);
    }

    fn add_params(&mut self, block: Block, slots: &[Slot]) -> Values {
        slots.iter().map(|&slot| self.builder.function.add_param(block, self.survey.variables[slot].ty)).collect()
    }

    fn take_edges_to_params(&mut self) -> SmallVec<[Edge; 2]> {
        std::mem::take(&mut self.open_regions.last_mut().expect("an open region").to_params)
    }

    fn loop_blocks(&mut self, region: Inst, body: (Block, Enclosing), continuing: (Block, Enclosing)) {
        let carried: Slots = self.survey.changed_by(region).collect();
        let (initial, params) = (self.values(&carried), self.add_params(body.0, &carried));
        self.builder.function.add_args(region, initial);
        self.nested(body, &carried, &params);

        let continues = self.take_edges_to_params();
        self.pass_along(&continues, &carried);
        let params = self.add_params(continuing.0, &carried);
        self.nested(continuing, &carried, &params);

        let repeat = self.take_edges_to_params();
        self.pass_along(&repeat, &carried);
    }

    /// Which variables the cases carry is only known at the end, so a case gets its parameters in two goes.
    fn cases(&mut self, region: Inst, cases: &[(Block, Enclosing)]) {
        let (mut carried, mut fallthroughs, mut counts) = (Slots::new(), Vec::new(), Vec::with_capacity(cases.len()));
        for &case in cases {
            let edges = self.take_edges_to_params();
            let changed = self.changed_on(&edges);
            self.extend_without_repeats(&mut carried, &changed);
            let given = if edges.is_empty() { &[][..] } else { &carried };
            let params = self.add_params(case.0, given);
            self.nested(case, given, &params);
            counts.push(given.len());
            fallthroughs.extend(edges);
        }
        for (&(block, _), count) in cases.iter().zip(counts) {
            self.add_params(block, &carried[count..]);
        }
        self.pass_along(&fallthroughs, &carried);
        let initial = self.values(&carried);
        self.builder.function.add_args(region, initial);
    }

    fn extend_without_repeats(&mut self, slots: &mut Slots, more: &[Slot]) {
        self.set_columns(slots);
        slots.extend(more.iter().copied().filter(|&slot| self.columns[slot].is_none()));
        self.clear_columns(slots);
    }

    /// The variables that change on any of `edges`, in order of declaration.
    fn changed_on(&self, edges: &[Edge]) -> Slots {
        let changes = edges.iter().flat_map(|edge| &self.changes[edge.changes.clone()]);
        let mut slots: Slots = changes.map(|&(slot, _)| slot).collect();
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    /// Makes each of `edges` pass its values of `slots`. The state must be that at the start of the region.
    fn pass_along(&mut self, edges: &[Edge], slots: &[Slot]) {
        if slots.is_empty() {
            return;
        }
        self.set_columns(slots);
        for edge in edges {
            let mut held: SmallVec<[Held; 8]> = slots.iter().map(|&slot| self.state.get(slot)).collect();
            for &(slot, value) in &self.changes[edge.changes.clone()] {
                held[self.columns[slot].expect("a variable that is passed") as usize] = value;
            }
            let args: Values = slots.iter().zip(held).map(|(&slot, held)| self.spell_out(slot, held)).collect();
            self.builder.function.add_args(edge.exit, args);
        }
        self.clear_columns(slots);
    }

    fn set_columns(&mut self, slots: &[Slot]) {
        slots.iter().zip(0..).for_each(|(&slot, column)| self.columns[slot] = Some(column));
    }

    fn clear_columns(&mut self, slots: &[Slot]) {
        slots.iter().for_each(|&slot| self.columns[slot] = None);
    }
}
