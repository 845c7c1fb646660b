//! Spreads constness and reachability along the graph, together and optimistically, as Wegman and Zadeck do.
//!
//! A product with zero is zero, as it is to the optimiser, unless it is `precise`. That is what lets a strength of 0
//! switch a feature off.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::visit::EdgeRef;
use seedance_ir::{Constant, ConstantKind, Function, FunctionId, Inst, InstFlags, Math, Module, Op, Scalar, Values};
use seedance_passes::support::{case_for, fold_inst};
use seedance_source::Arena;
use smallvec::SmallVec;

use super::{Edge, Fact, Graph, NodeId, Role};
use crate::link::Importer;

impl Fact {
    fn meet(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unreached, fact) | (fact, Self::Unreached) => fact,
            _ if self == other => self,
            _ => Self::Varying,
        }
    }
}

struct Solver<'a> {
    graph: &'a mut Graph,
    modules: &'a mut [Module],
    /// Taken out of the modules, to which folding adds constants.
    functions: Vec<Arena<FunctionId, Function>>,
    /// The nodes to look at, earliest first, so that most operands are settled before their users.
    pending: BinaryHeap<Reverse<NodeId>>,
    is_pending: Vec<bool>,
}

pub(super) fn spread(graph: &mut Graph, modules: &mut [Module]) {
    let functions = modules.iter_mut().map(|module| std::mem::take(&mut module.functions)).collect();
    let (pending, is_pending) = (BinaryHeap::new(), vec![false; graph.nodes.node_count()]);
    let mut solver = Solver { graph, modules, functions, pending, is_pending };
    for node in solver.graph.nodes.node_indices() {
        if solver.graph.nodes[node].fact != Fact::Unreached || matches!(solver.graph.nodes[node].role, Role::Zero(_)) {
            solver.schedule(node);
        }
    }
    while let Some(Reverse(node)) = solver.pending.pop() {
        solver.is_pending[node.index()] = false;
        solver.visit(node);
    }
    let Solver { modules, functions, .. } = solver;
    modules.iter_mut().zip(functions).for_each(|(module, functions)| module.functions = functions);
}

impl Solver<'_> {
    fn schedule(&mut self, node: NodeId) {
        if !std::mem::replace(&mut self.is_pending[node.index()], true) {
            self.pending.push(Reverse(node));
        }
    }

    /// Returns whether that changed anything.
    fn lower(&mut self, node: NodeId, fact: Fact) -> bool {
        let known = &mut self.graph.nodes[node].fact;
        std::mem::replace(known, known.meet(fact)) != *known
    }

    /// A node that gathers facts is told of each, and is only visited when its own has changed. Any other asks.
    fn visit(&mut self, node: NodeId) {
        if !matches!(self.graph.nodes[node].role, Role::Given | Role::Merge | Role::Cell | Role::Join) {
            let (fact, chosen) = self.evaluate(node);
            self.graph.nodes[node].chosen = chosen;
            if !self.lower(node, fact) {
                return;
            }
        }
        let mut edges = self.graph.nodes.neighbors(node).detach();
        while let Some((edge, target)) = edges.next(&self.graph.nodes) {
            let is_affected = match (self.graph.nodes[target].role, self.graph.nodes[edge]) {
                (Role::Given, _) | (Role::Join, Edge::Control) => false,
                (Role::Merge | Role::Cell | Role::Join, _) => {
                    let fact = self.fact_for(node, target);
                    self.lower(target, fact)
                }
                _ => self.graph.nodes[target].fact != Fact::Varying || self.graph.nodes[target].chosen.is_some(),
            };
            if is_affected {
                self.schedule(target);
            }
        }
    }

    /// The fact about `node` in the terms of the module of `target`.
    fn fact_for(&mut self, node: NodeId, target: NodeId) -> Fact {
        let (from, to) = (&self.graph.nodes[node], &self.graph.nodes[target]);
        match from.constant() {
            _ if from.stage == to.stage => from.fact,
            Some(constant) if to.fact != Fact::Varying => {
                let (before, after) = self.modules.split_at_mut(to.stage);
                let ty = before[from.stage].constants.ty(constant);
                Fact::Constant(Importer::new(&before[from.stage]).constant(&mut after[0], constant, ty))
            }
            _ => Fact::Varying,
        }
    }

    /// The fact, and the one operand that the node equals.
    fn evaluate(&mut self, id: NodeId) -> (Fact, Option<u32>) {
        let node = &self.graph.nodes[id];
        let (guard, module) = (node.guard.map(|guard| self.graph.nodes[guard].fact), &mut self.modules[node.stage]);
        let instruction = node.origin.map(|(function, inst)| (&self.functions[node.stage][function], inst));
        let operands = || {
            let mut all: SmallVec<[_; 4]> = (self.graph.dependences(id))
                .filter(|edge| matches!(edge.weight(), Edge::Value(_)))
                .map(|edge| self.graph.nodes[edge.source()].fact)
                .collect();
            // petgraph lists the newest edge first.
            all.reverse();
            all
        };
        let chosen = match (node.role, guard, instruction) {
            (Role::Zero(ty), ..) => return (Fact::Constant(module.constants.zero(ty)), None),
            (_, Some(Fact::Unreached), _) => return (Fact::Unreached, None),
            (Role::Copy | Role::Handover, ..) => return (operands()[0], None),
            (Role::Arm(arm), Some(Fact::Constant(value)), Some((function, region))) => {
                return (
                    if is_taken(module, function, region, arm as usize, value) {
                        Fact::Varying
                    } else {
                        Fact::Unreached
                    },
                    None,
                );
            }
            (Role::Choice, Some(Fact::Constant(truth)), _) => module.constants.is_zero(truth).into(),
            (Role::Choice, ..) => return (operands().into_iter().fold(Fact::Unreached, Fact::meet), None),
            (Role::Computed(position), _, Some((function, inst))) => {
                return compute(module, function, inst, position.into(), &operands());
            }
            _ => return (Fact::Varying, None),
        };
        (operands()[chosen as usize], Some(chosen))
    }
}

fn is_taken(module: &Module, function: &Function, region: Inst, arm: usize, value: Constant) -> bool {
    let (Op::Switch(cases), Some(selector)) = (function[region].op, module.constants.as_integer(value)) else {
        return arm == usize::from(module.constants.is_zero(value));
    };
    let (cases, case) = (&function[cases], &function[cases][arm]);
    if case.is_default { case_for(cases, selector) == Some(arm) } else { case.values.contains(&selector) }
}

fn compute(
    module: &mut Module,
    function: &Function,
    inst: Inst,
    position: usize,
    facts: &[Fact],
) -> (Fact, Option<u32>) {
    use Math::*;
    if facts.contains(&Fact::Unreached) {
        return (Fact::Unreached, None);
    }
    if !facts.is_empty() && facts.iter().all(|&fact| fact == Fact::Varying) {
        return (Fact::Varying, None);
    }
    let constant = |at: usize| if let Fact::Constant(constant) = facts[at] { Some(constant) } else { None };
    let ty = module.type_of(function, function.results(inst)[position]);
    let is_exact = function[inst].flags.contains(InstFlags::PRECISE) && ty.component().is_some_and(Scalar::is_float);
    let is = |at, number| !is_exact && constant(at).is_some_and(|constant| is_filled_with(module, constant, number));
    let absorbing = match function[inst].op {
        Op::Math(Mul | Scale | Dot | MatMul | And) if is(0, 0.0) || is(1, 0.0) => Some(0.0),
        Op::Math(Div) if is(0, 0.0) && constant(1).is_none() => Some(0.0),
        Op::Math(Or) if ty.component() == Some(Scalar::Bool) && (is(0, 1.0) || is(1, 1.0)) => Some(1.0),
        Op::Math(Mix) if is(2, 0.0) => return (facts[0], Some(0)),
        Op::Math(Mix) if is(2, 1.0) => return (facts[1], Some(1)),
        _ => None,
    };
    let folded = absorbing.map(|number| module.constants.filled(ty, number)).or_else(|| {
        let args: Option<Values> = (0..facts.len()).map(|at| constant(at).map(Into::into)).collect();
        Some(fold_inst(module, function, inst, &args?)?[position])
    });
    (folded.map_or(Fact::Varying, Fact::Constant), None)
}

/// Whether every component is `number`, which is 0 or 1.
fn is_filled_with(module: &Module, constant: Constant, number: f64) -> bool {
    match module.constants.kind(constant) {
        ConstantKind::Composite(parts) => parts.iter().all(|&part| is_filled_with(module, part, number)),
        ConstantKind::Scalar(bits) => module.constants.as_float(constant).unwrap_or(bits as f64) == number,
        _ => false,
    }
}
