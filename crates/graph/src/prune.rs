//! Removes from a pipeline what its graph shows to be constant or without effect.
//!
//! The graph decides, across calls, memory and stages: each value that is constant or not live becomes a constant, and
//! each store and loop that is not live goes. Every branch to remove is then one on a constant, and all other dead code
//! is unused, which [`seedance_passes::prune`] sweeps up. Block offsets never move.

use seedance_ir::{
    Block, Constant, Contents, Function, FunctionId, Inst, InstFlags, Module, Op, Space, Terminator, Type, Value,
};
use seedance_passes::UnusedBindings;
use seedance_passes::support::{GlobalSet, Summaries, ValueMap};

use crate::calls::{self, Budget, Separated};
use crate::dependence::{Fact, Graph, NodeId, is_external};
use crate::link::declared_globals;
use crate::{Link, Place};

/// Sweeping up can show the graph more than it had seen. This bounds how often it looks again.
const MOST_ROUNDS: usize = 6;

/// `modules` are linked by `links`, and hold no Seedance operation but tags.
pub fn prune(modules: &mut [Module], links: &[Link], bindings: UnusedBindings) {
    for _ in 0..MOST_ROUNDS {
        let graph = Graph::analyze(modules, links);
        for (stage, module) in modules.iter_mut().enumerate() {
            for id in module.reachable_functions() {
                module.edit(id, |module, function| Pruner::run(&graph, stage, module, id, function));
            }
            seedance_passes::support::debug_verify(module, "pruning");
            seedance_passes::prune(module, bindings);
        }
        let is_read = |link: &&Link| graph.cells(link.from + 1, link.input).any(|cell| graph.nodes[cell].is_live);
        let read: Vec<_> = links.iter().filter(is_read).copied().collect();
        drop_unread_outputs(modules, links);
        if connected(modules, &read) == read.len() {
            break;
        }
    }
}

/// Gives a copy of its function to each call that passes a constant to code with lookups, which [`prune`] can then
/// remove for that call alone. Returns whether there were any.
pub fn specialize_calls(module: &mut Module) -> bool {
    let functions = module.reachable_functions();
    let summaries = Summaries::of(module, &functions);
    let is_wanted = |module: &Module, caller: &Function, call: Inst| {
        let (Op::Call(callee), args) = (caller[call].op, caller.args(call)) else { return false };
        let is_switch = |constant| module.constants.is_zero(constant) || module.constants.as_bool(constant).is_some();
        let takes_handle = || args.iter().any(|&arg| module.types.as_pointer(module.type_of(caller, arg)).is_some());
        let reads_handle = || summaries[callee].reads.iter().any(|it| module.globals[it].space == Space::Handle);
        args.iter().filter_map(|arg| arg.as_constant()).any(is_switch) && (takes_handle() || reads_handle())
    };
    calls::separate(module, Budget { per_instruction: 1, besides: 4096 }, is_wanted) != Separated::Nothing
}

fn declared_sets(modules: &[Module]) -> Vec<GlobalSet> {
    let set_of = |module| {
        let mut set = GlobalSet::default();
        declared_globals(module).into_iter().for_each(|global| set.insert(global));
        set
    };
    modules.iter().map(set_of).collect()
}

/// How many of `links` lead to an input that is still declared.
pub fn connected(modules: &[Module], links: &[Link]) -> usize {
    let declared = if links.is_empty() { Vec::new() } else { declared_sets(modules) };
    links.iter().filter(|link| declared[link.from + 1].contains(link.input.global)).count()
}

fn drop_unread_outputs(modules: &mut [Module], links: &[Link]) {
    let declared = if modules.len() > 1 { declared_sets(modules) } else { return };
    for stage in 0..modules.len() - 1 {
        let mut expected = GlobalSet::default();
        let onward = links.iter().filter(|link| link.from == stage && declared[stage + 1].contains(link.input.global));
        onward.for_each(|link| expected.insert(link.output.global));
        let mut kept = std::mem::take(&mut modules[stage].kept);
        kept.retain(|value| {
            let output = value.as_global().filter(|&global| modules[stage].globals[global].space == Space::Output);
            output.is_none_or(|output| expected.contains(output) || is_external(modules, stage, Place::whole(output)))
        });
        modules[stage].kept = kept;
    }
}

struct Pruner<'a> {
    graph: &'a Graph,
    stage: usize,
    module: &'a mut Module,
    id: FunctionId,
    function: &'a mut Function,
    map: ValueMap,
}

impl<'a> Pruner<'a> {
    fn run(graph: &'a Graph, stage: usize, module: &'a mut Module, id: FunctionId, function: &'a mut Function) {
        let (body, map) = (function.body(), ValueMap::for_function(function));
        Self { graph, stage, module, id, function, map }.block(body);
    }

    fn block(&mut self, block: Block) {
        self.function.params(block).to_vec().into_iter().for_each(|param| self.replace(param));
        let (frame, nodes) = (&self.graph.stages[self.stage].frames[self.id], &self.graph.nodes);
        let mut kept = Vec::new();
        for inst in std::mem::take(&mut self.function[block].insts) {
            self.map.apply(self.function, inst);
            (0..self.function.results(inst).len()).for_each(|at| self.replace(self.function.results(inst)[at]));
            match frame
                .loops
                .get(&inst)
                .filter(|it| !nodes[it.header].is_live && nodes[it.header].fact != Fact::Unreached)
            {
                // Its only way out was to return, and what it returned is constant or unused.
                Some(dead) if nodes[dead.after].fact == Fact::Unreached => {
                    kept.push(self.bare_return(inst));
                    break;
                }
                Some(_) => {}
                None if frame.stores[inst].is_some_and(|store| !nodes[store].is_live) => {}
                None => {
                    self.function.blocks_of(inst).into_iter().for_each(|nested| self.block(nested));
                    kept.push(inst);
                }
            }
        }
        self.function[block].insts = kept;
    }

    fn replace(&mut self, value: Value) {
        let (ty, nodes) = (self.module.type_of(self.function, value), &self.graph.nodes);
        let leaves = self.graph.leaves(self.stage, self.id, value).expect("nodes for each value");
        if leaves.iter().all(|&leaf| nodes[leaf].is_folded() || !nodes[leaf].is_live)
            && !self.module.types.contents(ty).intersects(Contents::OPAQUE | Contents::POINTER)
        {
            let constant = self.assemble(ty, &mut leaves.iter().copied());
            self.map.insert(value, constant.into());
        }
    }

    /// A constant that has each of `leaves` that is one, and zero for the others.
    fn assemble(&mut self, ty: Type, leaves: &mut impl Iterator<Item = NodeId>) -> Constant {
        if !self.graph.stages[self.stage].shapes.is_split(ty) {
            let known = leaves.next().and_then(|leaf| self.graph.nodes[leaf].constant());
            return known.unwrap_or_else(|| self.module.constants.zero(ty));
        }
        let types: Vec<_> = (0..).map_while(|position| self.module.types.part(ty, position)).collect();
        let parts: Vec<_> = types.into_iter().map(|part| self.assemble(part, leaves)).collect();
        self.module.constants.composite(ty, &parts)
    }

    fn bare_return(&mut self, instead_of: Inst) -> Inst {
        let mut leaves = self.graph.stages[self.stage].frames[self.id].results.iter().copied();
        let types = self.function.result_types.clone();
        let results: Vec<Value> = types.into_iter().map(|ty| self.assemble(ty, &mut leaves).into()).collect();
        let span = self.function[instead_of].span;
        self.function.add_inst(Op::Exit(Terminator::Return), &results, &[], InstFlags::empty(), span)
    }
}
