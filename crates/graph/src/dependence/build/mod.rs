//! Builds the graph in one walk of each module. A function is walked at its first call.

mod control;
mod memory;
mod stages;
mod values;

use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;
use seedance_ir::{Block, Constant, Function, FunctionId, GlobalId, Inst, Local, Module, Terminator, Type, Value};
use seedance_source::SideTable;
use smallvec::SmallVec;

pub(crate) use self::stages::is_external;
use super::{Edge, Fact, Frame, Graph, Node, NodeId, Role, Shapes, StageNodes};

type Leaves = SmallVec<[NodeId; 4]>;

/// Control passes from `point` to somewhere, with a handover for each leaf of the values that it takes along.
#[derive(Clone, Debug)]
struct Arrival {
    point: NodeId,
    leaves: Leaves,
    handovers: Leaves,
}

/// Where calls enter a function.
#[derive(Clone, Debug)]
struct Entrance {
    point: NodeId,
    params: Leaves,
}

/// What lasts for one module.
struct StageBuilder<'a> {
    graph: &'a mut Graph,
    module: &'a Module,
    stage: usize,
    nodes: StageNodes,
    /// The point that every invocation passes.
    start: NodeId,
    /// Stands for the address of any variable.
    address: NodeId,
    constants: FxHashMap<Constant, Leaves>,
    entrances: SideTable<FunctionId, Option<Entrance>>,
}

/// What lasts for one function.
struct Walker<'a, 'b> {
    stage: &'b mut StageBuilder<'a>,
    module: &'a Module,
    id: FunctionId,
    function: &'a Function,
    frame: Frame,
    /// Where the walk is.
    point: NodeId,
    /// The cell of each variable.
    variables: SideTable<Local, Option<NodeId>>,
    /// The global that the first call gives each parameter that is a handle.
    handles: SideTable<Local, Option<GlobalId>>,
    to_results: SideTable<Inst, Vec<Arrival>>,
    to_params: SideTable<Block, Vec<Arrival>>,
    returns: Vec<Arrival>,
    /// The exits that skip some of what is still being walked, and the points that they leave from.
    escapes: Vec<(Terminator, NodeId)>,
}

impl Graph {
    /// The graph alone, without constness or liveness.
    pub(crate) fn build(modules: &[Module], links: &[crate::Link]) -> Self {
        let insts: usize = modules.iter().flat_map(|it| it.functions.values()).map(Function::inst_capacity).sum();
        let mut graph = Self { nodes: DiGraph::with_capacity(2 * insts, 5 * insts), ..Self::default() };
        for (stage, module) in modules.iter().enumerate() {
            let [start, address] = [(); 2].map(|()| graph.add(stage, Role::Given, Fact::Varying));
            let (constants, entrances) = Default::default();
            let nodes = StageNodes { shapes: Shapes::of(module), ..StageNodes::default() };
            let mut builder =
                StageBuilder { graph: &mut graph, module, stage, nodes, start, address, constants, entrances };
            Walker::new(&mut builder, module.entry.function, start).body();
            let nodes = builder.nodes;
            graph.stages.push(nodes);
        }
        stages::join(&mut graph, modules, links);
        graph
    }

    fn add(&mut self, stage: usize, role: Role, fact: Fact) -> NodeId {
        let (subject, origin, guard, chosen) = (None, None, None, None);
        self.nodes.add_node(Node { stage, role, subject, origin, guard, width: 0, fact, chosen, is_live: false })
    }

    fn add_operands(&mut self, node: NodeId, operands: &[NodeId]) {
        for (&operand, position) in operands.iter().zip(0..) {
            self.nodes.add_edge(operand, node, Edge::Value(position));
        }
    }
}

impl<'a, 'b> Walker<'a, 'b> {
    fn new(stage: &'b mut StageBuilder<'a>, id: FunctionId, point: NodeId) -> Self {
        let (module, function) = (stage.module, &stage.module.functions[id]);
        let (frame, variables, handles, to_results, to_params, returns, escapes) = Default::default();
        Self { stage, module, id, function, frame, point, variables, handles, to_results, to_params, returns, escapes }
    }

    fn node(&mut self, node: NodeId) -> &mut Node {
        &mut self.stage.graph.nodes[node]
    }

    fn edge(&mut self, from: NodeId, to: NodeId, edge: Edge) {
        self.stage.graph.nodes.add_edge(from, to, edge);
    }

    fn unguarded(&mut self, role: Role) -> NodeId {
        self.stage.graph.add(self.stage.stage, role, Fact::Unreached)
    }

    fn guarded(&mut self, role: Role, guard: NodeId, operands: &[NodeId]) -> NodeId {
        let node = self.unguarded(role);
        self.node(node).guard = Some(guard);
        self.edge(guard, node, Edge::Control);
        self.stage.graph.add_operands(node, operands);
        node
    }

    /// A node for the work of `inst`, at the current point.
    fn work(&mut self, inst: Inst, role: Role, operands: &[NodeId]) -> NodeId {
        let node = self.guarded(role, self.point, operands);
        self.node(node).origin = Some((self.id, inst));
        node
    }

    fn type_of(&self, value: Value) -> Type {
        self.module.type_of(self.function, value)
    }

    fn is_split(&self, value: Value) -> bool {
        self.stage.nodes.shapes.is_split(self.type_of(value))
    }

    /// Makes the nodes of `value` with `make`, which is given the position of each leaf.
    fn define(&mut self, value: Value, mut make: impl FnMut(&mut Self, usize) -> NodeId) -> Leaves {
        let (whole, mut leaves) = (self.type_of(value), Leaves::new());
        for position in 0..self.stage.nodes.shapes.count(whole) {
            let ty = self.stage.nodes.shapes.leaf_type(whole, position);
            leaves.push(make(self, position));
            self.node(leaves[position]).width = ty.as_numeric().map_or(0, |numeric| numeric.components().into());
        }
        self.bind(value, &leaves);
        leaves
    }

    fn bind(&mut self, value: Value, leaves: &[NodeId]) {
        let list = self.stage.graph.lists.add(leaves.iter().copied());
        self.frame.leaves[value.as_local().expect("a result or a parameter")] = Some(list);
    }
}
