//! Removes dead code, by mark and sweep, so that dead cycles go too.
//!
//! An instruction, a region's result or a block's parameter stays if something that must stay needs it. A store into
//! a variable is needed only if the variable is read. A function's own parameters and results always stay, and so
//! does every [`Op::Tag`], which `--set` and the lints look for.

use seedance_ir::{Block, Definition, Effects, Function, Inst, InstFlags, Local, Module, Op, Terminator, Value};
use seedance_source::SideTable;

use crate::redundant;
use crate::support::{Structure, Summaries, Target, is_unpredictable};

/// What must stay, besides side effects.
#[derive(Clone, Copy)]
pub(crate) enum Keep<'a> {
    /// Every region and every call.
    ControlFlow,
    /// Nothing. A loop that has a way out is taken to end, as Vulkan allows.
    OnlyEffects(&'a Summaries),
}

pub(crate) fn remove(module: &Module, function: &mut Function, keep: Keep<'_>) {
    let structure = Structure::of(function);
    redundant::bypass(function, &structure);
    let mut marker = Marker {
        function,
        structure: &structure,
        live: Liveness {
            insts: SideTable::with_len(function.inst_capacity()),
            merged: SideTable::with_len(function.local_capacity()),
        },
        stores: SideTable::default(),
        pending: Vec::with_capacity(64),
    };
    marker.mark_roots(module, keep);
    marker.propagate();
    let (live, body) = (marker.live, function.body());
    live.sweep(function, &structure, body);
}

struct Liveness {
    insts: SideTable<Inst, bool>,
    /// For the results of regions and the parameters of blocks.
    merged: SideTable<Local, bool>,
}

struct Marker<'a> {
    function: &'a Function,
    structure: &'a Structure,
    live: Liveness,
    /// Links each variable to its last store, and each store to the one before.
    stores: SideTable<Inst, Option<Inst>>,
    pending: Vec<Need>,
}

/// Something newly live, whose own needs are still to be marked.
enum Need {
    Inst(Inst),
    Merged(Local),
}

impl Marker<'_> {
    fn mark_roots(&mut self, module: &Module, keep: Keep<'_>) {
        let (function, structure) = (self.function, self.structure);
        for &inst in &structure.insts {
            let is_root = match (function[inst].op, keep) {
                (Op::Store, _) => !self.defer_store(inst),
                (Op::Tag { .. } | Op::Exit(Terminator::Return | Terminator::Discard), _) => true,
                (Op::Exit(_), _) => false,
                (Op::Call(callee), Keep::OnlyEffects(summaries)) => summaries[callee].has_effects,
                (Op::Loop { .. }, Keep::OnlyEffects(_)) => structure.exits.to(Target::Results(inst)).next().is_none(),
                // A loop may be waiting for another invocation to store there.
                (Op::Load, Keep::OnlyEffects(_)) => is_unpredictable(module, function, inst),
                (Op::If { .. } | Op::Switch(_), Keep::OnlyEffects(_)) => false,
                _ => !function.effects(inst).contains(Effects::REMOVABLE),
            };
            if is_root {
                self.mark_inst(inst);
            }
        }
    }

    /// Makes a store into a variable wait for the variable to be needed.
    fn defer_store(&mut self, store: Inst) -> bool {
        let function = self.function;
        let variable = function.producer(function.root(function.args(store)[0]));
        let Some(variable) = variable.filter(|_| !function[store].flags.contains(InstFlags::VOLATILE)) else {
            return false;
        };
        self.stores[store] = self.stores[variable].replace(store);
        matches!(function[variable].op, Op::Variable(_))
    }

    #[inline]
    fn mark_inst(&mut self, inst: Inst) {
        if !std::mem::replace(&mut self.live.insts[inst], true) {
            self.pending.push(Need::Inst(inst));
        }
    }

    #[inline]
    fn mark_value(&mut self, value: Value) {
        let Some(local) = value.as_local() else { return };
        match self.function.definition(local) {
            Definition::Result(inst) if !self.function[inst].op.is_region() => self.mark_inst(inst),
            _ if std::mem::replace(&mut self.live.merged[local], true) => {}
            _ => self.pending.push(Need::Merged(local)),
        }
    }

    fn propagate(&mut self) {
        while let Some(need) = self.pending.pop() {
            match need {
                Need::Inst(inst) => self.mark_needs_of_inst(inst),
                Need::Merged(local) => self.mark_needs_of_merged(local),
            }
        }
    }

    fn mark_needs_of_inst(&mut self, inst: Inst) {
        let function = self.function;
        if let Some(parent) = self.structure.parent(inst) {
            self.mark_inst(parent);
        }
        match function[inst].op {
            // What an exit passes within the function is needed only if its target is.
            Op::Exit(terminator) if terminator != Terminator::Return => {}
            Op::Variable(_) => {
                let mut link = inst;
                while let Some(store) = self.stores[link] {
                    self.mark_inst(store);
                    link = store;
                }
            }
            Op::If { .. } => self.mark_value(function.args(inst)[0]),
            Op::Switch(_) => {
                self.mark_value(function.args(inst)[0]);
                self.mark_exits(Target::Results(inst));
            }
            Op::Loop { continuing, .. } => {
                self.mark_exits(Target::Results(inst));
                self.mark_exits(Target::Params(continuing));
            }
            _ => function.args(inst).iter().for_each(|&arg| self.mark_value(arg)),
        }
    }

    /// Keeps the regions that these exits leave on their way.
    fn mark_exits(&mut self, target: Target) {
        let structure = self.structure;
        structure.exits.to(target).for_each(|exit| self.mark_inst(exit));
    }

    fn mark_needs_of_merged(&mut self, local: Local) {
        let (function, structure) = (self.function, self.structure);
        structure.incoming(function, local).for_each(|value| self.mark_value(value));
        let block = match function.definition(local) {
            Definition::Result(region) => return self.mark_inst(region),
            Definition::Param(block) => block,
        };
        // All cases have the same parameters. The first case stands for the others.
        if let Some(Op::Switch(cases)) = structure.owner(block).map(|region| function[region].op) {
            let cases = &function[cases];
            for case in if cases[0].block == block { &cases[1..] } else { &cases[..1] } {
                self.mark_value(function.params(case.block)[structure.position(local)]);
            }
        }
    }
}

impl Liveness {
    fn is_live(&self, merged: Value) -> bool {
        merged.as_local().is_some_and(|local| self.merged[local])
    }

    fn sweep(&self, function: &mut Function, structure: &Structure, block: Block) {
        let mut insts = std::mem::take(&mut function[block].insts);
        insts.retain(|&inst| match function[inst].op {
            Op::Exit(_) => {
                structure.target(inst).into_iter().for_each(|target| self.trim_args(function, inst, 0, target));
                true
            }
            op if op.is_region() && self.insts[inst] => {
                self.sweep_region(function, structure, inst);
                true
            }
            _ => self.insts[inst],
        });
        function[block].insts = insts;
    }

    /// Exits are trimmed by position, so their targets are trimmed last.
    fn sweep_region(&self, function: &mut Function, structure: &Structure, region: Inst) {
        let blocks = function.blocks_of(region);
        blocks.iter().for_each(|&block| self.sweep(function, structure, block));
        match function[region].op {
            Op::Loop { .. } => self.trim_args(function, region, 0, Target::Params(blocks[0])),
            Op::Switch(_) => self.trim_args(function, region, 1, Target::Params(blocks[0])),
            _ => {}
        }
        blocks.iter().for_each(|&block| function.retain_params(block, |_, param| self.is_live(param)));
        function.retain_results(region, |_, result| self.is_live(result));
    }

    /// Drops the arguments, after the first `skipped`, that go to dead values of `target`.
    fn trim_args(&self, function: &mut Function, inst: Inst, skipped: usize, target: Target) {
        let receivers = target.values(function);
        if receivers.iter().any(|&receiver| !self.is_live(receiver)) {
            let wanted: smallvec::SmallVec<[bool; 16]> = receivers.iter().map(|&it| self.is_live(it)).collect();
            function.retain_args(inst, |position, _| position < skipped || wanted[position - skipped]);
        }
    }
}
