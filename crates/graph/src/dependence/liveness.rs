//! Finds what the outputs and side effects need, given the constants.

use petgraph::graph::EdgeReference;
use petgraph::visit::EdgeRef;

use super::{Edge, Fact, Graph};

impl Graph {
    pub(super) fn mark_live(&mut self) {
        let reached = self.roots.iter().copied().filter(|&root| self.nodes[root].fact != Fact::Unreached);
        let needs = |node| self.dependences(node).filter(|&edge| self.matters(edge)).map(|edge| edge.source());
        let live = self.closure(reached, needs);
        self.nodes.node_weights_mut().zip(live).for_each(|(node, is_live)| node.is_live = is_live);
    }

    /// The live nodes, and those that a live constant was folded from: they are gone too, but not without effect.
    pub(crate) fn counting(&self) -> Vec<bool> {
        let live = self.nodes.node_indices().filter(|&node| self.nodes[node].is_live);
        self.closure(live, |node| self.dependences(node).filter(|&it| self.feeds_constant(it)).map(|it| it.source()))
    }

    /// Whether the target of `edge` would need its source even if it were a constant.
    fn feeds_constant(&self, edge: EdgeReference<'_, Edge>) -> bool {
        match self.nodes[edge.source()].fact {
            Fact::Constant(_) => true,
            Fact::Varying => *edge.weight() == Edge::Control,
            Fact::Unreached => false,
        }
    }

    /// Whether pruning leaves `edge`.
    pub(crate) fn is_needed(&self, edge: EdgeReference<'_, Edge>) -> bool {
        self.nodes[edge.target()].is_live && self.matters(edge)
    }

    /// Whether the target of `edge` cannot be had without its source.
    fn matters(&self, edge: EdgeReference<'_, Edge>) -> bool {
        let (source, target) = (&self.nodes[edge.source()], &self.nodes[edge.target()]);
        let is_passed_over = match (*edge.weight(), target.chosen) {
            // The third operand of a `mix` is what chooses, and must stay what it is.
            (Edge::Value(position), Some(chosen)) => position != chosen && position < 2,
            _ => false,
        };
        source.fact != Fact::Unreached && !is_passed_over && !target.is_folded()
    }
}
