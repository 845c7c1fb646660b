//! How the outputs of a function depend on its inputs, worked out once for each function.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use seedance_ir::{FunctionId, GlobalId, Inst, Module, Op, Value};

use super::build::FlowBuilder;
use super::leaves::Leaves;
use super::{Direction, Flow, Obstacle, Port, Root, Tracking};

/// An output depends on an input. Both are positions in the lists of the [`Flow`].
pub(super) struct Link {
    pub(super) input: usize,
    pub(super) output: usize,
    /// What blocks one of the ways between them, if anything does.
    pub(super) obstacle: Option<Obstacle>,
}

pub(in crate::lighting) struct Summary {
    /// Of the whole body.
    pub(in crate::lighting) flow: Flow,
    /// The globals that the function or its callees read, and those that they write.
    pub(in crate::lighting) reads: FxHashSet<GlobalId>,
    pub(in crate::lighting) writes: FxHashSet<GlobalId>,
    pub(super) links: Vec<Link>,
}

/// A function must not change what it computes once it has been summarised.
pub(in crate::lighting) struct Summaries {
    pub(super) tracking: Tracking,
    pub(super) leaves: Leaves,
    pub(super) known: FxHashMap<FunctionId, Rc<Summary>>,
}

impl Summaries {
    pub(in crate::lighting) fn new(tracking: Tracking) -> Self {
        Self { tracking, leaves: Leaves::default(), known: FxHashMap::default() }
    }

    pub(in crate::lighting) fn of(&mut self, module: &Module, id: FunctionId) -> Rc<Summary> {
        // A chain of calls can be deeper than the stack.
        let mut pending = vec![(id, false)];
        while let Some((id, has_callees)) = pending.pop() {
            if self.known.contains_key(&id) {
                continue;
            }
            if has_callees {
                let flow = FlowBuilder::new(module, &module.functions[id], self).whole_function();
                self.known.insert(id, Rc::new(Summary::new(flow)));
            } else {
                pending.push((id, true));
                pending.extend(module.callees(id).into_iter().map(|callee| (callee, false)));
            }
        }
        self.known[&id].clone()
    }

    /// The flow within `insts`, a stretch of one block of function `id`. The watches that give the values `sources`
    /// and `held` depend on nothing, and every later read of the memory that a source watches depends on it.
    pub(in crate::lighting) fn stretch(
        &mut self,
        module: &Module,
        id: FunctionId,
        insts: &[Inst],
        sources: &[Value],
        held: Option<Value>,
    ) -> Flow {
        let function = &module.functions[id];
        let mut summarise = |inst: Inst| {
            if let Op::Call(callee) = function[inst].op {
                self.of(module, callee);
            }
        };
        for &inst in insts {
            summarise(inst);
            function.blocks_of(inst).into_iter().for_each(|block| function.walk(block, &mut summarise));
        }
        FlowBuilder::new(module, function, self).stretch(insts, sources, held)
    }
}

impl Summary {
    fn new(flow: Flow) -> Self {
        let globals = |ports: &[(Port, _)]| {
            let global = |(port, _): &(Port, _)| match port {
                Port::Memory(super::Place { root: Root::Global(global), .. }) => Some(*global),
                _ => None,
            };
            ports.iter().filter_map(global).collect()
        };
        let links = (0..flow.outputs.len()).flat_map(|output| links_to(&flow, output)).collect();
        Self { reads: globals(&flow.inputs), writes: globals(&flow.outputs), links, flow }
    }
}

fn links_to(flow: &Flow, output: usize) -> Vec<Link> {
    let needed = flow.search(Direction::Backward, [flow.outputs[output].1]);
    let obstructed: Vec<_> = flow.obstructed.iter().filter(|edge| needed.holds(edge.to)).collect();
    let obstacles: FxHashMap<_, _> = obstructed.iter().map(|edge| (edge.from, edge.obstacle)).collect();
    let blocked = flow.search(Direction::Backward, obstructed.iter().map(|edge| edge.from));
    let inputs = flow.inputs.iter().enumerate().filter(|(_, (_, node))| needed.holds(*node));
    inputs
        .map(|(input, &(_, node))| {
            let obstacle = blocked.way_back(node).last().and_then(|start| obstacles.get(&start).copied());
            Link { input, output, obstacle }
        })
        .collect()
}
