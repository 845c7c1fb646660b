//! The static cost of what pruning leaves, whole and by tag.
//!
//! Each call counts what its function does, and each loop its body once. Nothing is optimized.

use std::collections::BTreeMap;

use petgraph::visit::EdgeRef;
use seedance_ir::{Module, Op, Stage};
use seedance_source::Name;

use crate::dependence::{Edge, Graph, Loop, NodeId, Role};
use crate::set::is_lookup;
use crate::{Link, calls};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// Operations on numbers, once for each component.
    pub arithmetic: u64,
    pub lookups: u64,
    /// `if`s and `switch`es, with the tests of loops.
    pub branches: u64,
    /// The most operations and lookups in a row of which each needs the result of the one before.
    pub longest_chain: u64,
    /// The most scalars that have been computed and are still needed, in the order of the source.
    pub most_live: u64,
}

#[derive(Clone, Debug)]
pub struct StageCosts {
    pub stage: Stage,
    pub whole: Cost,
    /// The work that reaches the outputs only through one tag, and through no other on the way there.
    pub by_tag: BTreeMap<String, Cost>,
}

/// Whose work a node is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Nobody,
    Tag(Name),
    Everybody,
}

/// `modules` hold no Seedance operation but tags.
pub fn measure(mut modules: Vec<Module>, links: &[Link]) -> Vec<StageCosts> {
    calls::separate_all(&mut modules);
    let graph = Graph::analyze(&mut modules, links);
    let owners = owners(&graph, &modules);
    let measure_stage = |(stage, module): (usize, &Module)| {
        let all: Vec<_> = graph.nodes.node_indices().filter(|&node| graph.nodes[node].stage == stage).collect();
        let mut groups = BTreeMap::<&str, Vec<NodeId>>::new();
        for &node in &all {
            match (graph.tag_of(&modules, node), owners[node.index()]) {
                (_, Owner::Tag(tag)) => groups.entry(&module.names[tag]).or_default().push(node),
                (Some(tag), _) => drop(groups.entry(&module.names[tag]).or_default()),
                _ => {}
            }
        }
        let meter = Meter::new(&graph, module, stage, &all);
        let by_tag = groups.into_iter().map(|(tag, nodes)| (tag.to_owned(), meter.cost(&nodes))).collect();
        StageCosts { stage: module.entry.stage, whole: meter.cost(&all), by_tag }
    };
    modules.iter().enumerate().map(measure_stage).collect()
}

fn owners(graph: &Graph, modules: &[Module]) -> Vec<Owner> {
    let mut owners = vec![Owner::Nobody; graph.nodes.node_count()];
    let mut pending: Vec<_> = graph.roots.iter().map(|&root| (root, Owner::Everybody)).collect();
    while let Some((node, claim)) = pending.pop() {
        let owner = match (graph.tag_of(modules, node), owners[node.index()]) {
            (Some(tag), _) => Owner::Tag(tag),
            (None, known) if known == Owner::Nobody || known == claim => claim,
            _ => Owner::Everybody,
        };
        if std::mem::replace(&mut owners[node.index()], owner) != owner {
            for source in graph.dependences(node).filter(|&edge| graph.is_needed(edge)).map(|edge| edge.source()) {
                let is_same_stage = graph.nodes[source].stage == graph.nodes[node].stage;
                pending.push((source, if is_same_stage { owner } else { Owner::Everybody }));
            }
        }
    }
    owners
}

struct Meter<'a> {
    graph: &'a Graph,
    module: &'a Module,
    /// For each value, the node up to which it is needed.
    last_uses: BTreeMap<NodeId, NodeId>,
}

impl<'a> Meter<'a> {
    fn new(graph: &'a Graph, module: &'a Module, stage: usize, nodes: &[NodeId]) -> Self {
        let frames = module.reachable_functions().into_iter().map(|id| &graph.stages[stage].frames[id]);
        let mut loops: Vec<Loop> = frames.flat_map(|frame| frame.loops.values().copied()).collect();
        loops.sort_by_key(|it| std::cmp::Reverse(it.header));
        let (mut open, mut last_uses) = (Vec::<Loop>::new(), BTreeMap::new());
        for &user in nodes {
            while open.pop_if(|innermost| innermost.end <= user).is_some() {}
            open.extend(loops.pop_if(|next| next.header == user));
            for source in operands(graph, user).filter(|&source| source < user) {
                // What a loop uses from before it is needed until the loop ends.
                let entered = open.get(open.partition_point(|it| it.header < source));
                let last = last_uses.entry(source).or_insert(user);
                *last = entered.map_or(user, |it| it.end).max(*last);
            }
        }
        Self { graph, module, last_uses }
    }

    /// `nodes` are in order.
    fn cost(&self, nodes: &[NodeId]) -> Cost {
        let (mut cost, mut chains, mut changes) = (Cost::default(), BTreeMap::<NodeId, u64>::new(), Vec::new());
        for (id, node) in nodes.iter().map(|&id| (id, &self.graph.nodes[id])) {
            if !node.is_live || node.constant().is_some() {
                continue;
            }
            let own = self.own_cost(id);
            cost.arithmetic += own.arithmetic;
            cost.lookups += own.lookups;
            cost.branches += own.branches;

            let before = operands(self.graph, id).chain(node.guard.filter(|_| node.role == Role::Choice));
            let chain =
                before.filter_map(|it| chains.get(&it)).max().unwrap_or(&0) + (own.arithmetic + own.lookups).min(1);
            let cells =
                self.graph.dependents(id).map(|it| it.target()).filter(|&it| self.graph.nodes[it].role == Role::Cell);
            for holder in cells.chain([id]) {
                let longest = chains.entry(holder).or_default();
                *longest = chain.max(*longest);
            }
            cost.longest_chain = cost.longest_chain.max(chain);
            if let Some(&last) = self.last_uses.get(&id) {
                changes.extend([(id, i64::from(node.width)), (last, -i64::from(node.width))]);
            }
        }
        changes.sort_unstable();
        let counts = changes.iter().scan(0, |live, (_, change)| {
            *live += change;
            Some(*live as u64)
        });
        Cost { most_live: counts.max().unwrap_or(0), ..cost }
    }

    fn own_cost(&self, id: NodeId) -> Cost {
        let (node, mut cost) = (&self.graph.nodes[id], Cost::default());
        let Some((function, inst)) = node.origin else { return cost };
        let operands = || operands(self.graph, id).map(|operand| &self.graph.nodes[operand]);
        match (node.role, self.module.functions[function][inst].op) {
            (Role::Handover, Op::If { .. } | Op::Switch(_)) => cost.branches = 1,
            (_, Op::Image(op)) if is_lookup(op.action) => cost.lookups = 1,
            _ if node.is_forwarded() => {}
            (Role::Computed(0), Op::Math(_) | Op::Convert | Op::Select)
            | (Role::Choice, _)
            | (_, Op::Derivative(..)) => {
                cost.arithmetic = operands().map(|operand| operand.width).fold(node.width, u32::max).into();
            }
            _ => {}
        }
        cost
    }
}

/// The values in the same stage that `node` needs.
fn operands(graph: &Graph, node: NodeId) -> impl Iterator<Item = NodeId> {
    let values =
        graph.dependences(node).filter(|&edge| matches!(edge.weight(), Edge::Value(_)) && graph.is_needed(edge));
    values.map(|edge| edge.source()).filter(move |&source| graph.nodes[source].stage == graph.nodes[node].stage)
}
