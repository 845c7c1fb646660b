//! The graph as JSON.

use serde::Serialize;

use super::{NodeKind, View, node_id};

#[derive(Serialize)]
struct Document<'a> {
    nodes: Vec<Node<'a>>,
    edges: Vec<Edge>,
}

#[derive(Serialize)]
struct Node<'a> {
    id: String,
    name: &'a str,
    kind: NodeKind,
    stage: &'static str,
    sem_tag: Option<&'a str>,
    inputs: Vec<String>,
    is_const: bool,
    value: Option<&'a str>,
    pruned: bool,
    at: Option<String>,
}

#[derive(Serialize)]
struct Edge {
    from: String,
    to: String,
    kind: &'static str,
    prunable: bool,
}

impl View {
    pub fn to_json(&self) -> String {
        let nodes = self.graph.node_weights().enumerate().map(|(index, node)| Node {
            id: node_id(index),
            name: &node.name,
            kind: node.kind,
            stage: node.stage.name(),
            sem_tag: node.tag.as_deref(),
            inputs: Vec::new(),
            is_const: node.is_const,
            value: node.value.as_deref(),
            pruned: node.is_pruned,
            at: node.at.as_ref().map(ToString::to_string),
        });
        let mut document = Document { nodes: nodes.collect(), edges: Vec::new() };
        for (from, to, edge) in self.edges() {
            document.nodes[to].inputs.push(node_id(from));
            let kind = if edge.is_control { "control" } else { "semantic" };
            document.edges.push(Edge { from: node_id(from), to: node_id(to), kind, prunable: edge.is_prunable });
        }
        serde_json::to_string_pretty(&document).expect("only strings, flags and lists") + "\n"
    }
}
