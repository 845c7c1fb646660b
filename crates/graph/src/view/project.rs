//! Finds the edges between subjects: the paths of the dependence graph that pass through no other subject.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::graph::EdgeReference;
use petgraph::visit::EdgeRef;
use seedance_ir::Module;

use super::nodes::Subjects;
use super::{NodeKind, ViewNode};
use crate::dependence::{Edge, Graph, NodeId, Subject};

/// A value that more subjects than this flow into becomes a junction.
const MOST_SOURCES: usize = 64;

/// Subjects in order, each with whether some path from it survives pruning.
type Sources = Vec<(u32, bool)>;

/// Whether each edge, given as its target and its source, survives pruning.
pub(super) fn edges(
    graph: &Graph,
    counts: &[bool],
    modules: &[Module],
    subjects: &mut Subjects,
) -> BTreeMap<(usize, usize), bool> {
    let mut projector = Projector { graph, counts, sources: vec![Sources::new(); counts.len()], subjects };
    projector.spread(modules);
    let mut edges = BTreeMap::new();
    for node in graph.nodes.node_indices() {
        let Some(to) = projector.subjects.of_node[node.index()] else { continue };
        for edge in graph.dependences(node) {
            for (from, survives) in projector.passed_on(edge.source()) {
                if from as usize != to {
                    *edges.entry((to, from as usize)).or_default() |= survives && projector.survives(edge);
                }
            }
        }
    }
    edges
}

struct Projector<'a> {
    graph: &'a Graph,
    counts: &'a [bool],
    /// The subjects that each node hands on besides its own.
    sources: Vec<Sources>,
    subjects: &'a mut Subjects,
}

impl Projector<'_> {
    fn spread(&mut self, modules: &[Module]) {
        let graph = self.graph;
        let starts = graph.nodes.node_indices().filter(|node| self.subjects.of_node[node.index()].is_some());
        let mut pending: BTreeSet<NodeId> = starts.collect();
        while let Some(node) = pending.pop_first() {
            let own = self.passed_on(node);
            for edge in graph.dependents(node) {
                let (target, survives) = (edge.target(), self.survives(edge));
                let is_subject = self.subjects.of_node[target.index()].is_some();
                // What is under a constant condition still depends on the conditions around that.
                let is_bypassed = graph.nodes[target].guard == Some(node)
                    && graph.nodes[target].constant().is_some()
                    && matches!(graph.nodes[target].subject, Some(Subject::Condition(_)));
                if is_subject && !is_bypassed || !add(&mut self.sources[target.index()], &own, survives) {
                    continue;
                }
                if !is_subject && self.sources[target.index()].len() > MOST_SOURCES {
                    self.sources[target.index()] = Sources::new();
                    self.subjects.of_node[target.index()] = Some(self.subjects.nodes.len());
                    self.subjects.nodes.push(junction(graph, modules, target));
                }
                pending.insert(target);
            }
        }
    }

    fn survives(&self, edge: EdgeReference<'_, Edge>) -> bool {
        let is_folded_in = self.counts[edge.target().index()] && self.graph.nodes[edge.source()].constant().is_some();
        is_folded_in || self.graph.is_needed(edge)
    }

    fn passed_on(&self, node: NodeId) -> Sources {
        let own = self.subjects.of_node[node.index()].map(|own| (own as u32, true));
        self.sources[node.index()].iter().copied().chain(own).collect()
    }
}

/// Returns whether `known` changed.
fn add(known: &mut Sources, more: &Sources, is_needed: bool) -> bool {
    let mut changed = false;
    for &(subject, survives) in more {
        match known.binary_search_by_key(&subject, |&(subject, _)| subject) {
            Ok(at) if known[at].1 || !(survives && is_needed) => continue,
            Ok(at) => known[at].1 = true,
            Err(at) => known.insert(at, (subject, survives && is_needed)),
        }
        changed = true;
    }
    changed
}

fn junction(graph: &Graph, modules: &[Module], id: NodeId) -> ViewNode {
    let node = &graph.nodes[id];
    ViewNode {
        name: "…".to_owned(),
        kind: NodeKind::Junction,
        stage: modules[node.stage].entry.stage,
        tag: None,
        is_const: node.constant().is_some(),
        value: None,
        is_pruned: !node.is_live,
        at: None,
    }
}
