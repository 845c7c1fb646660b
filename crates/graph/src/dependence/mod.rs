//! The dependence graph of a pipeline: a node for each value, place in memory and point of control.
//!
//! It is a system dependence graph in the manner of Horwitz, Reps and Binkley, without summary edges: the calls of one
//! function share its nodes, unless [`calls::separate`](crate::calls::separate) has given each its own copy. A small
//! struct has a node for each field. Memory has a cell for each variable or member of a block, whatever the order of
//! the accesses. Building it, and each analysis, takes linear time.

mod build;
mod constness;
mod liveness;
mod shape;

use std::collections::BTreeMap;

use petgraph::Direction;
use petgraph::graph::{DiGraph, EdgeReference};
use petgraph::visit::EdgeRef;
use seedance_ir::{Constant, FunctionId, Inst, Local, Module, Type, Value};
use seedance_source::{List, Name, Pool, SideTable, Span};

pub(crate) use self::build::is_external;
pub(crate) use self::shape::Shapes;
use crate::{Link, Place};

pub(crate) type NodeId = petgraph::graph::NodeIndex;

/// How a node follows from those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A constant, or something that the shader is given.
    Given,
    /// A field of a struct of zeros, for which there may be no constant yet.
    Zero(Type),
    /// This result of an instruction that can be folded.
    Computed(u8),
    /// A result or an effect that is never a constant.
    Opaque,
    /// A value that equals operand 0.
    Copy,
    /// Operand 0 if its guard is true, and operand 1 if it is false.
    Choice,
    /// Hands operand 0 on: to a cell, a merge, or as a condition to the arms that it guards.
    Handover,
    /// A value that is whichever operand was last handed over.
    Merge,
    /// Memory that holds whichever operand was last handed over.
    Cell,
    /// The start of the arm or the case at this position. Its guard is the condition.
    Arm(u32),
    /// A point that control can come to in several ways.
    Join,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edge {
    /// A value flows, as the operand at this position.
    Value(u32),
    /// The source decides whether the target happens.
    Control,
    /// Control may pass from one point to a join. This alone is no dependence.
    Flow,
}

/// What is known of a node. A point is either unreached or varying.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fact {
    Unreached,
    Constant(Constant),
    Varying,
}

/// What a node stands for in the author's terms. One subject may have many nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Subject {
    /// An input, an output or a resource. The lookups in a tagged texture count as the texture.
    Memory(Place),
    /// A store into a buffer or an image.
    Written(Place),
    Specialization(Constant),
    Condition(Span),
    Tagged {
        tag: Name,
        name: Option<Name>,
        span: Span,
    },
    Discard,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    /// The position of its module.
    pub(crate) stage: usize,
    pub(crate) role: Role,
    pub(crate) subject: Option<Subject>,
    /// The instruction whose work it is.
    pub(crate) origin: Option<(FunctionId, Inst)>,
    /// The point or the condition without which it does not happen.
    pub(crate) guard: Option<NodeId>,
    /// How many scalars a value holds.
    pub(crate) width: u32,
    pub(crate) fact: Fact,
    /// The one operand that it is known to equal.
    chosen: Option<u32>,
    /// Whether an output or a side effect needs it.
    pub(crate) is_live: bool,
}

impl Node {
    pub(crate) fn constant(&self) -> Option<Constant> {
        if let Fact::Constant(constant) = self.fact { Some(constant) } else { None }
    }

    /// Whether a constant has made it one of its operands.
    pub(crate) fn is_forwarded(&self) -> bool {
        self.chosen.is_some()
    }

    /// Whether it is a value that a constant can stand for, so that it needs nothing.
    pub(crate) fn is_folded(&self) -> bool {
        self.constant().is_some() && !matches!(self.role, Role::Handover | Role::Cell)
    }
}

/// The nodes of a loop run from its header to before `end`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Loop {
    pub(crate) header: NodeId,
    pub(crate) end: NodeId,
    /// The point after it.
    pub(crate) after: NodeId,
}

/// The nodes of one function.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    leaves: SideTable<Local, Option<List<NodeId>>>,
    /// The leaves of all its results, end to end.
    pub(crate) results: Vec<NodeId>,
    pub(crate) stores: SideTable<Inst, Option<NodeId>>,
    pub(crate) loops: BTreeMap<Inst, Loop>,
}

/// The nodes of one module.
#[derive(Debug, Default)]
pub(crate) struct StageNodes {
    pub(crate) frames: SideTable<FunctionId, Frame>,
    pub(crate) cells: BTreeMap<Place, NodeId>,
    pub(crate) shapes: Shapes,
}

#[derive(Debug, Default)]
pub(crate) struct Graph {
    /// A node comes after those that it depends on, except around a loop, through memory, or into a shared function.
    pub(crate) nodes: DiGraph<Node, Edge>,
    pub(crate) stages: Vec<StageNodes>,
    /// The outputs of the pipeline, and its side effects.
    pub(crate) roots: Vec<NodeId>,
    lists: Pool<NodeId>,
}

impl Graph {
    /// The graph with its constness and liveness. The modules only gain constants.
    pub(crate) fn analyze(modules: &mut [Module], links: &[Link]) -> Self {
        let mut graph = Self::build(modules, links);
        graph.solve(modules);
        graph
    }

    /// Adds constness and liveness to a graph from [`build`](Self::build).
    pub(crate) fn solve(&mut self, modules: &mut [Module]) {
        constness::spread(self, modules);
        self.mark_live();
    }

    /// The nodes of a result or a parameter, one for each of its type's [leaves](Shapes::leaves).
    pub(crate) fn leaves(&self, stage: usize, function: FunctionId, value: Value) -> Option<&[NodeId]> {
        Some(&self.lists[self.stages[stage].frames[function].leaves[value.as_local()?]?])
    }

    /// The cells of `place`. A whole block has one for each member that is accessed.
    pub(crate) fn cells(&self, stage: usize, place: Place) -> impl Iterator<Item = NodeId> {
        let last = Place { member: place.member.or(Some(u32::MAX)), ..place };
        self.stages[stage].cells.range(place..=last).map(|(_, &cell)| cell)
    }

    /// The edges from what `node` depends on.
    pub(crate) fn dependences(&self, node: NodeId) -> impl Iterator<Item = EdgeReference<'_, Edge>> {
        self.nodes.edges_directed(node, Direction::Incoming).filter(|edge| *edge.weight() != Edge::Flow)
    }

    /// The edges to what depends on `node`.
    pub(crate) fn dependents(&self, node: NodeId) -> impl Iterator<Item = EdgeReference<'_, Edge>> {
        self.nodes.edges(node).filter(|edge| *edge.weight() != Edge::Flow)
    }

    /// The tag that marks `node`.
    pub(crate) fn tag_of(&self, modules: &[Module], node: NodeId) -> Option<Name> {
        match self.nodes[node].subject? {
            Subject::Tagged { tag, .. } => Some(tag),
            Subject::Memory(place) => place.tag(&modules[self.nodes[node].stage]),
            _ => None,
        }
    }

    /// Which nodes `step` leads to from `starts`, in any number of steps.
    pub(crate) fn closure<I: Iterator<Item = NodeId>>(
        &self,
        starts: impl IntoIterator<Item = NodeId>,
        step: impl Fn(NodeId) -> I,
    ) -> Vec<bool> {
        let (mut found, mut pending) = (vec![false; self.nodes.node_count()], Vec::from_iter(starts));
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut found[node.index()], true) {
                pending.extend(step(node).filter(|next| !found[next.index()]));
            }
        }
        found
    }

    /// Which nodes reach an output or a side effect, whatever the constants are.
    pub(crate) fn slice(&self) -> Vec<bool> {
        self.closure(self.roots.iter().copied(), |node| self.dependences(node).map(|edge| edge.source()))
    }
}
