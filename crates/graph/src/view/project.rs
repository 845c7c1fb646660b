//! Finds the edges between subjects: the paths of the dependence graph that pass through no other subject.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::visit::EdgeRef;
use seedance_ir::Module;

use super::nodes::Subjects;
use super::{NodeKind, ViewNode};
use crate::dependence::{Graph, NodeId};

/// A value that more subjects than this flow into becomes a junction.
const MOST_SOURCES: usize = 64;

/// Subjects in order, each with whether some path from it survives pruning.
type Sources = Vec<(u32, bool)>;

/// Whether each edge, given as its target and its source, survives pruning.
pub(super) fn edges(graph: &Graph, modules: &[Module], subjects: &mut Subjects) -> BTreeMap<(usize, usize), bool> {
    let mut sources = vec![Sources::new(); graph.nodes.node_count()];
    let mut pending: BTreeSet<NodeId> =
        graph.nodes.node_indices().filter(|it| subjects.of_node[it.index()].is_some()).collect();
    while let Some(node) = pending.pop_first() {
        let own = passed_on(subjects, &sources, node);
        for edge in graph.dependents(node) {
            let (target, is_needed) = (edge.target(), graph.is_needed(edge));
            if subjects.of_node[target.index()].is_some() || !add(&mut sources[target.index()], &own, is_needed) {
                continue;
            }
            if sources[target.index()].len() > MOST_SOURCES {
                sources[target.index()] = Sources::new();
                subjects.of_node[target.index()] = Some(subjects.nodes.len());
                subjects.nodes.push(junction(graph, modules, target));
            }
            pending.insert(target);
        }
    }

    let mut edges = BTreeMap::new();
    for node in graph.nodes.node_indices() {
        let Some(to) = subjects.of_node[node.index()] else { continue };
        for edge in graph.dependences(node) {
            for (from, is_needed) in passed_on(subjects, &sources, edge.source()) {
                if from as usize != to {
                    *edges.entry((to, from as usize)).or_default() |= is_needed && graph.is_needed(edge);
                }
            }
        }
    }
    edges
}

fn passed_on(subjects: &Subjects, sources: &[Sources], node: NodeId) -> Sources {
    subjects.of_node[node.index()].map_or_else(|| sources[node.index()].clone(), |own| vec![(own as u32, true)])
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
