//! The lighting semantic graph as people see it: the dependence graph with only the nodes that have a name.

mod dot;
mod json;
mod layout;
mod nodes;
mod project;
mod spans;
mod style;
mod svg;

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, EdgeFiltered, Walker};
use seedance_ir::{Module, Stage};
use seedance_source::{Location, SourceMap};

use crate::dependence::Graph;
use crate::set::Setting;
use crate::{Link, calls};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NodeKind {
    Input,
    Resource,
    SpecializationConstant,
    /// A tagged local, member or function result.
    Value,
    Condition,
    /// A stage output, a store into a buffer or an image, or `discard`.
    Output,
    /// Stands for a value that very many nodes flow into, which keeps the number of edges linear.
    Junction,
}

#[derive(Clone, Debug)]
pub struct ViewNode {
    pub name: String,
    pub kind: NodeKind,
    pub stage: Stage,
    pub tag: Option<String>,
    pub is_const: bool,
    /// The constant, in the form that `--set` takes, if it is one number, vector or matrix.
    pub value: Option<String>,
    pub is_pruned: bool,
    pub at: Option<Location>,
}

#[derive(Clone, Copy, Debug)]
pub struct ViewEdge {
    pub is_control: bool,
    pub is_prunable: bool,
}

#[derive(Clone, Debug)]
pub struct View {
    /// The edges are sorted by target, then by source.
    pub graph: DiGraph<ViewNode, ViewEdge>,
    /// The source that pruning removes, in order. None lies inside another.
    pub pruned: Vec<Location>,
}

/// The modules are as `set::apply` leaves them with [`Replaced::Shown`](crate::set::Replaced::Shown).
pub fn view(mut modules: Vec<Module>, sources: &[&SourceMap], links: &[Link], settings: &[Setting]) -> View {
    calls::separate_all(&mut modules);
    let graph = Graph::analyze(&mut modules, links);
    let counts = graph.counting();
    let mut subjects = nodes::Subjects::find(&graph, &counts, &modules, sources, settings);
    let edges = project::edges(&graph, &counts, &modules, &mut subjects);
    let mut shown = DiGraph::new();
    for node in subjects.nodes {
        shown.add_node(node);
    }
    for ((to, from), is_needed) in edges {
        let (from, to) = (NodeIndex::new(from), NodeIndex::new(to));
        let is_control = shown[from].kind == NodeKind::Condition;
        shown.add_edge(
            from,
            to,
            ViewEdge { is_control, is_prunable: !is_needed || shown[from].is_pruned || shown[to].is_pruned },
        );
    }
    View { graph: shown, pruned: spans::pruned(&graph, &counts, &modules, sources) }
}

impl View {
    pub fn node(&self, index: usize) -> &ViewNode {
        &self.graph[NodeIndex::new(index)]
    }

    /// Each edge, with the positions of its source and its target.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = (usize, usize, ViewEdge)> {
        self.graph.raw_edges().iter().map(|edge| (edge.source().index(), edge.target().index(), edge.weight))
    }

    /// The outputs that still depend on a node after pruning, in order.
    pub fn outputs_of(&self, index: usize) -> Vec<usize> {
        let remaining = EdgeFiltered::from_fn(&self.graph, |edge| !edge.weight().is_prunable);
        let reached = Dfs::new(&remaining, NodeIndex::new(index)).iter(&remaining).skip(1);
        let mut outputs: Vec<_> =
            reached.filter(|&it| self.graph[it].kind == NodeKind::Output).map(NodeIndex::index).collect();
        outputs.sort_unstable();
        outputs
    }
}

/// What a node is called in JSON and DOT.
pub fn node_id(index: usize) -> String {
    format!("node_{index:03}")
}
