//! What depends on what, in a stretch of one function.
//!
//! A [`Flow`] is a graph with a node for each leaf of each value and for each write to memory. A leaf is a member of a
//! struct, at any depth; the lanes of a vector and the elements of an array share one. A call stands for the
//! [`Summary`] of its callee, so what flows through one call is never confused with another.

mod build;
mod leaves;
mod memory;
mod summary;

use std::collections::VecDeque;
use std::ops::Range;

pub(super) use memory::{Place, Root};
use rustc_hash::{FxHashMap, FxHashSet};
use seedance_ir::{Inst, Value};
use seedance_source::{Arena, Handle, SideTable, Span};
use smallvec::SmallVec;
pub(super) use summary::Summaries;

seedance_source::handle! { pub(super) struct Node; }

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tracking {
    /// A result depends on everything that it is computed from.
    Values,
    /// A result depends on what its derivative is computed from, or would be if it had one.
    Derivatives,
}

/// Why a derivative cannot pass along an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Obstacle {
    /// The instruction at `span`, which is `what`, has none.
    NoDerivative { what: &'static str, span: Span },
    /// A gradient that has yet to be turned into code.
    Gradient,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) from: Node,
    pub(super) to: Node,
    pub(super) obstacle: Obstacle,
}

#[derive(Clone, Copy)]
pub(super) enum Direction {
    Forward,
    Backward,
}

/// A way into or out of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Port {
    /// A leaf of the parameter or the result at `position`.
    Value {
        position: usize,
        leaf: usize,
    },
    Memory(Place),
}

/// The nodes of one call, in the order of the callee's [`Flow::inputs`] and [`Flow::outputs`].
#[derive(Debug, Default)]
pub(super) struct Call {
    pub(super) inputs: Vec<Node>,
    pub(super) outputs: Vec<Node>,
}

#[derive(Debug, Default)]
struct NodeData {
    inst: Option<Inst>,
    /// Indexed by [`Direction`].
    neighbours: [SmallVec<[Node; 4]>; 2],
}

#[derive(Debug, Default)]
pub(super) struct Flow {
    graph: Arena<Node, NodeData>,
    values: FxHashMap<Value, Range<usize>>,
    calls: FxHashMap<Inst, Call>,
    /// Those edges of the graph that no derivative passes along.
    pub(super) obstructed: Vec<Edge>,
    pub(super) inputs: Vec<(Port, Node)>,
    pub(super) outputs: Vec<(Port, Node)>,
    /// The node of each write to memory.
    pub(super) writes: Vec<(Root, Node)>,
    /// The variables declared in this stretch.
    pub(super) variables: FxHashSet<Value>,
}

impl Flow {
    /// The leaves of `value`. A constant has none.
    pub(super) fn nodes(&self, value: Value) -> impl Iterator<Item = Node> + Clone + use<> {
        self.values.get(&value).cloned().unwrap_or_default().map(Node::from_index)
    }

    pub(super) fn call(&self, inst: Inst) -> &Call {
        &self.calls[&inst]
    }

    /// In no particular order.
    pub(super) fn calls(&self) -> impl Iterator<Item = Inst> {
        self.calls.keys().copied()
    }

    /// The instruction that `node` belongs to, unless it comes from outside.
    pub(super) fn inst(&self, node: Node) -> Option<Inst> {
        self.graph[node].inst
    }

    /// Finds, breadth first, all that can be reached from `starts`.
    pub(super) fn search(&self, direction: Direction, starts: impl IntoIterator<Item = Node>) -> Reached {
        let mut parents = SideTable::<Node, Option<Node>>::with_len(self.graph.len());
        let mut queue: VecDeque<_> = starts.into_iter().map(|start| (start, start)).collect();
        while let Some((node, parent)) = queue.pop_front() {
            if parents[node].is_none() {
                parents[node] = Some(parent);
                queue.extend(self.graph[node].neighbours[direction as usize].iter().map(|&next| (next, node)));
            }
        }
        Reached { parents }
    }

    fn add_edge(&mut self, from: Node, to: Node, obstacle: Option<Obstacle>) {
        self.graph[from].neighbours[Direction::Forward as usize].push(to);
        self.graph[to].neighbours[Direction::Backward as usize].push(from);
        self.obstructed.extend(obstacle.map(|obstacle| Edge { from, to, obstacle }));
    }
}

/// The outcome of [`Flow::search`].
pub(super) struct Reached {
    /// A start is its own parent.
    parents: SideTable<Node, Option<Node>>,
}

impl Reached {
    pub(super) fn holds(&self, node: Node) -> bool {
        self.parents[node].is_some()
    }

    /// A shortest way from `node` back to a start.
    pub(super) fn way_back(&self, node: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(node), |&node| self.parents[node].filter(|&parent| parent != node))
    }
}
