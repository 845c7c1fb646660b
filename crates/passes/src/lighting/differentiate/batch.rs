//! Groups a function's gradients by their variables, and finds the instructions that each group covers.

use std::ops::Range;

use rustc_hash::FxHashMap;
use seedance_ir::{Block, Function, FunctionId, Inst, Module, Op, Value};
use seedance_source::SideTable;
use smallvec::{SmallVec, smallvec};

use super::activity::{self, Varied};
use crate::lighting::flow::{Flow, Summaries};
use crate::support::Structure;

/// Makes each `grad_light` two gradients with a third argument, the variable that is held.
pub(super) fn split_grad_light(module: &mut Module) {
    crate::lighting::expand_all(
        module,
        |op| op == Op::GradLight,
        |builder, inst| {
            let &[y, position, direction] = builder.function.args(inst) else { unreachable!("three arguments") };
            let halves = [[y, position, direction], [y, direction, position]].into_iter().enumerate();
            halves
                .map(|(index, args)| {
                    let ty = builder.type_of(builder.function.results(inst)[index]);
                    let gradient = builder.push(Op::Gradient, &args, &[ty]);
                    builder.function.result(gradient)
                })
                .collect()
        },
    );
}

/// Gradients that one sweep can serve.
pub(super) struct Batch {
    /// The watched values that move, each on its own, the earlier first.
    pub(super) sources: SmallVec<[Value; 2]>,
    /// A watched value that stays put even if it is computed from a source.
    pub(super) held: Option<Value>,
    /// In order.
    pub(super) gradients: Vec<Inst>,
}

impl Batch {
    pub(super) fn group_of(&self, source: Value) -> usize {
        self.sources.iter().position(|&other| other == source).expect("a source of this batch")
    }

    /// What depends on what in the batch's [`stretch`](Self::stretch).
    pub(super) fn flow(
        &self,
        module: &Module,
        id: FunctionId,
        structure: &Structure,
        summaries: &mut Summaries,
    ) -> Flow {
        let (block, range) = self.stretch(&module.functions[id], structure);
        summaries.stretch(module, id, &module.functions[id][block].insts[range], &self.sources, self.held)
    }

    pub(super) fn varied(&self, flow: &Flow) -> Varied {
        activity::varied(flow, self.sources.iter().map(|&source| flow.nodes(source)))
    }

    /// The instructions from the first watch to the last gradient, or to the region that holds it.
    pub(super) fn stretch(&self, function: &Function, structure: &Structure) -> (Block, Range<usize>) {
        let first = function.producer(self.sources[0]).expect("a watch");
        let block = structure.block_of(first);
        let gradient = *self.gradients.last().expect("a batch is not empty");
        let last =
            outwards(structure, gradient).find(|&inst| structure.block_of(inst) == block).expect("a visible watch");
        let position = |wanted| function[block].insts.iter().position(|&inst| inst == wanted).expect("its block");
        (block, position(first)..position(last) + 1)
    }
}

/// The batches of `function`, and the gradients whose variable is not a watch.
pub(super) fn collect(function: &Function, structure: &Structure) -> (Vec<Batch>, Vec<Inst>) {
    let (mut batches, mut unwatched, mut known) = (Vec::new(), Vec::new(), FxHashMap::default());
    let watch =
        |value| function.producer(value).filter(|&inst| matches!(function[inst].op, Op::Watch(_) | Op::WatchMemory(_)));
    let innermost_loop =
        |inst| outwards(structure, inst).find(|&region| matches!(function[region].op, Op::Loop { .. }));
    let mut order = SideTable::<Inst, usize>::with_len(function.inst_capacity());
    structure.insts.iter().enumerate().for_each(|(position, &inst)| order[inst] = position);
    for &gradient in structure.insts.iter().filter(|&&inst| function[inst].op == Op::Gradient) {
        let args = function.args(gradient);
        let Some(own) = watch(args[1]) else {
            unwatched.push(gradient);
            continue;
        };
        let (sources, held): (SmallVec<_>, _) = match args.get(2).and_then(|&other| watch(other)) {
            Some(other) if other == own => (smallvec![args[1]], None),
            // Variables that start afresh at different times cannot share a sweep.
            Some(other) if innermost_loop(other) != innermost_loop(own) => (smallvec![args[1]], Some(args[2])),
            Some(other) if order[other] < order[own] => (smallvec![args[2], args[1]], None),
            Some(_) => (smallvec![args[1], args[2]], None),
            None => (smallvec![args[1]], None),
        };
        let index = *known.entry((sources.clone(), held)).or_insert_with(|| {
            batches.push(Batch { sources, held, gradients: Vec::new() });
            batches.len() - 1
        });
        batches[index].gradients.push(gradient);
    }
    (batches, unwatched)
}

/// `inst`, then each region around it. A sweep adds instructions but moves none, so `structure` stays true of them.
fn outwards(structure: &Structure, inst: Inst) -> impl Iterator<Item = Inst> {
    std::iter::successors(Some(inst), |&inst| structure.parent(inst))
}
