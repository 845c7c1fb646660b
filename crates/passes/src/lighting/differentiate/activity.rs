//! Activity analysis: a value needs a tangent if it is *varied*, depending on a variable, and *useful*, reaching a
//! gradient. Each is a search of the [`Flow`].

use seedance_ir::Value;
use smallvec::SmallVec;

use crate::lighting::flow::{Direction, Edge, Flow, Node, Obstacle, Reached};

/// A set of the variables of a sweep. The lanes of one variable are a *group*.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Groups(u8);

/// A sweep has one variable, or the two of a `grad_light`.
pub(super) const MAX_GROUPS: usize = 2;

impl Groups {
    pub(super) const ALL: Self = Self((1 << MAX_GROUPS) - 1);

    pub(super) fn only(group: usize) -> Self {
        Self(1 << group)
    }

    pub(super) fn holds(self, group: usize) -> bool {
        self.0 >> group & 1 != 0
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) fn iter(self) -> impl Iterator<Item = usize> {
        (0..MAX_GROUPS).filter(move |&group| self.holds(group))
    }

    pub(super) fn union(sets: impl IntoIterator<Item = Groups>) -> Self {
        Self(sets.into_iter().fold(0, |all, set| all | set.0))
    }
}

/// For each group, the nodes that depend on it.
pub(super) type Varied = SmallVec<[Reached; MAX_GROUPS]>;

pub(super) fn varied(flow: &Flow, groups: impl Iterator<Item = impl Iterator<Item = Node>>) -> Varied {
    groups.map(|sources| flow.search(Direction::Forward, sources)).collect()
}

/// The nodes that depend on a variable by way of a gradient that is not code yet.
pub(super) fn behind_gradients(flow: &Flow, varied: &Varied) -> Reached {
    let gradients = flow.obstructed.iter().filter(|edge| edge.obstacle == Obstacle::Gradient);
    let gradients = gradients.filter(|edge| varied.iter().any(|group| group.holds(edge.from)));
    flow.search(Direction::Forward, gradients.map(|edge| edge.to))
}

pub(super) struct Activity<'a> {
    pub(super) flow: &'a Flow,
    pub(super) varied: Varied,
    pub(super) useful: Reached,
}

impl<'a> Activity<'a> {
    pub(super) fn new(flow: &'a Flow, varied: Varied, goals: impl Iterator<Item = Node>) -> Self {
        Self { flow, varied, useful: flow.search(Direction::Backward, goals) }
    }

    /// An edge with no derivative on a way from a variable to a gradient, and what depends on that variable.
    pub(super) fn blockage(&self) -> Option<(Edge, &Reached)> {
        let blocks = |edge: &&Edge| edge.obstacle != Obstacle::Gradient && self.useful.holds(edge.to);
        let mut edges = self.flow.obstructed.iter().filter(blocks);
        edges.find_map(|&edge| Some((edge, self.varied.iter().find(|varied| varied.holds(edge.from))?)))
    }

    pub(super) fn of_node(&self, node: Node) -> Groups {
        let groups = self.varied.iter().enumerate().filter(|(_, varied)| varied.holds(node) && self.useful.holds(node));
        Groups::union(groups.map(|(group, _)| Groups::only(group)))
    }

    pub(super) fn of_value(&self, value: Value) -> Groups {
        Groups::union(self.flow.nodes(value).map(|node| self.of_node(node)))
    }
}
