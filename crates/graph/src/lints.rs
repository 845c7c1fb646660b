//! Warnings that only the graph can give.

use petgraph::visit::EdgeRef;
use rustc_hash::FxHashSet;
use seedance_ir::{BuiltIn, Module, Op, Qualities, Space, Stage};
use seedance_source::{Diagnostic, Span};

use crate::dependence::{Edge, Fact, Graph, NodeId, Role, Subject, is_external};
use crate::describe::stage_name;
use crate::link::{declared_globals, find_loose_block};
use crate::{Finding, Link, Place, calls, codes};

/// `is_included` says whether a place in some stage is in an included file, which other shaders may need as it is.
pub fn lint(mut modules: Vec<Module>, links: &[Link], is_included: impl Fn(usize, Span) -> bool) -> Vec<Finding> {
    let is_exact = calls::separate_all(&mut modules);
    let mut graph = Graph::build(&modules, links);
    // Only this lint needs constness, which costs as much again as the graph.
    let may_diverge = is_exact && has_conditional_derivative(&graph, &modules);
    if may_diverge {
        graph.solve(&mut modules);
    }
    // A stage's own outputs count here, so that an unread varying is one warning and not one for all behind it.
    let is_output = |stage: usize, place: Place| place.space(&modules[stage]) == Space::Output;
    let cells = graph.stages.iter().enumerate().flat_map(|(stage, it)| it.cells.iter().map(move |cell| (stage, cell)));
    let outputs = cells.filter(|&(stage, (&place, _))| is_output(stage, place)).map(|(_, (_, &cell))| cell);
    let starts = outputs.chain(graph.roots.iter().copied());
    let is_used = graph.closure(starts, |node| graph.dependences(node).map(|edge| edge.source()));

    let linter = Linter { graph: &graph, modules: &modules, is_used };
    let mut findings = Vec::new();
    for (stage, module) in modules.iter().enumerate() {
        let mut warnings = linter.unused_tags(stage, |span| is_included(stage, span));
        warnings.extend(linter.unused_bindings(stage).filter(|it| !is_included(stage, it.primary.span)));
        warnings.extend(linter.unread_varyings(stage));
        if module.entry.stage == Stage::Fragment && may_diverge {
            warnings.extend(linter.divergent_derivatives(stage));
        }
        warnings.sort_by_key(|warning| warning.primary.span.start);
        findings.extend(warnings.into_iter().map(|warning| Finding::new(stage, warning)));
    }
    findings
}

fn has_conditional_derivative(graph: &Graph, modules: &[Module]) -> bool {
    let guards = graph.nodes.node_weights().filter_map(|node| {
        let (function, inst) = node.origin?;
        node.guard.filter(|_| derivative_in(modules[node.stage].functions[function][inst].op).is_some())
    });
    let decides = graph.closure(guards, |node| graph.dependences(node).map(|edge| edge.source()));
    let mut deciders = graph.nodes.node_weights().zip(decides).filter(|&(_, decides)| decides);
    deciders.any(|(node, _)| matches!(node.subject, Some(Subject::Condition(_))))
}

/// If `op` needs the neighbouring pixels: what to call it, and how to do without them.
fn derivative_in(op: Op) -> Option<(&'static str, &'static str)> {
    match op {
        Op::Derivative(..) => Some(("derivative", "take it before the branch")),
        Op::Image(op) if op.uses_derivatives() => {
            Some(("lookup", "look up before the branch, or give the level with `textureLod` or `textureGrad`"))
        }
        _ => None,
    }
}

struct Linter<'a> {
    graph: &'a Graph,
    modules: &'a [Module],
    is_used: Vec<bool>,
}

impl Linter<'_> {
    fn nodes(&self, stage: usize) -> impl Iterator<Item = NodeId> {
        self.graph.nodes.node_indices().filter(move |&node| self.graph.nodes[node].stage == stage)
    }

    fn unused_tags(&self, stage: usize, is_included: impl Fn(Span) -> bool) -> Vec<Diagnostic> {
        let (module, subject) = (&self.modules[stage], |node: NodeId| self.graph.nodes[node].subject);
        let used = self.nodes(stage).filter(|node| self.is_used[node.index()]);
        let mut settled: FxHashSet<_> = used.filter_map(subject).collect();
        let mut warnings = Vec::new();
        for node in self.nodes(stage) {
            let Some((tag, subject)) = self.graph.tag_of(self.modules, node).zip(subject(node)) else { continue };
            let (name, span) = match subject {
                Subject::Tagged { name, span, .. } => (name.map_or("", |name| &module.names[name]).to_owned(), span),
                Subject::Memory(place) if !is_binding(module, place) || place.member.is_some() => {
                    (place.name(module), place.span(module))
                }
                _ => continue,
            };
            if settled.insert(subject) && !is_included(span) {
                let message = format!("`{name}`, which is tagged {}, reaches no output", &module.names[tag]);
                warnings.push(codes::UNUSED_TAG.at(span, message));
            }
        }
        warnings
    }

    fn unused_bindings(&self, stage: usize) -> impl Iterator<Item = Diagnostic> {
        let (module, graph) = (&self.modules[stage], self.graph);
        let is_written = |cell| graph.dependences(cell).next().is_some();
        let is_unused = move |&place: &Place| {
            is_binding(module, place) && !graph.cells(stage, place).any(|it| self.is_used[it.index()] || is_written(it))
        };
        let loose = find_loose_block(module);
        let declared = declared_globals(module).into_iter().filter(move |&global| Some(global) != loose);
        declared.map(Place::whole).filter(is_unused).map(move |place| {
            let warning =
                codes::UNUSED_BINDING.at(place.span(module), format!("`{}` reaches no output", place.name(module)));
            warning.help("use it, or remove it from this shader")
        })
    }

    fn unread_varyings(&self, stage: usize) -> Vec<Diagnostic> {
        let (module, Some(next)) = (&self.modules[stage], self.modules.get(stage + 1)) else { return Vec::new() };
        // A tessellation control or mesh shader may use an output to pass values among its own invocations.
        let is_read = |cell| {
            let counts =
                |user: NodeId| self.graph.nodes[user].stage > stage || module.entry.stage.shares(Space::Output);
            self.graph.dependents(cell).any(|edge| counts(edge.target()) && self.is_used[edge.target().index()])
        };
        let is_unread = |&(&place, &cell): &(&Place, &NodeId)| {
            place.space(module) == Space::Output && !is_external(self.modules, stage, place) && !is_read(cell)
        };
        let warn = |(place, _): (&Place, _)| {
            let message = format!("the {} shader makes no use of `{}`", stage_name(next), place.name(module));
            codes::UNREAD_VARYING.at(place.span(module), message)
        };
        self.graph.stages[stage].cells.iter().filter(is_unread).map(warn).collect()
    }

    fn divergent_derivatives(&self, stage: usize) -> Vec<Diagnostic> {
        let (module, graph, causes) = (&self.modules[stage], self.graph, self.causes_of_divergence(stage));
        let (mut warnings, mut reported) = (Vec::new(), FxHashSet::default());
        for (id, node) in self.nodes(stage).map(|id| (id, &graph.nodes[id])).filter(|(_, node)| node.is_live) {
            let Some(((function, inst), guard)) = node.origin.zip(node.guard) else { continue };
            let inst = module.functions[function][inst];
            let Some((what, help)) = derivative_in(inst.op) else { continue };
            let Some(Cause { source, condition: Some(condition) }) = causes[guard.index()] else { continue };
            // The same coordinates in every pixel have no derivative to get wrong.
            if causes[id.index()].is_some() && reported.insert(condition) {
                let message = format!("this {what} needs its neighbouring pixels, which may not reach it");
                let warning = codes::DIVERGENT_DERIVATIVE.at(inst.span, message).help(help);
                warnings.push(warning.also(condition, format!("this depends on `{}`", source.name(module))));
            }
        }
        warnings
    }

    /// For each node that can differ between the pixels of a quad, why.
    fn causes_of_divergence(&self, stage: usize) -> Vec<Option<Cause>> {
        let (module, graph) = (&self.modules[stage], self.graph);
        let sources = graph.stages[stage].cells.iter().filter(|&(&place, _)| varies_in_a_quad(module, place));
        let mut pending: std::collections::VecDeque<_> =
            sources.map(|(&source, &cell)| (cell, Cause { source, condition: None })).collect();
        let mut causes = vec![None; graph.nodes.node_count()];
        while let Some((id, cause)) = pending.pop_front() {
            let node = &graph.nodes[id];
            if node.fact != Fact::Varying && node.role != Role::Handover || causes[id.index()].is_some() {
                continue;
            }
            causes[id.index()] = Some(cause);
            for edge in graph.dependents(id).filter(|&edge| graph.is_needed(edge)) {
                let target = &graph.nodes[edge.target()];
                let is_store = target.origin.is_some_and(|(it, inst)| module.functions[it].results(inst).is_empty());
                let condition = match (*edge.weight(), target.role, target.subject) {
                    // Under a divergent branch a value may be the same for all that take it, until they rejoin others.
                    (Edge::Control, Role::Computed(_) | Role::Copy | Role::Opaque, _) if !is_store => continue,
                    (Edge::Value(_), _, Some(Subject::Condition(span))) => Some(span),
                    _ => cause.condition,
                };
                pending.push_back((edge.target(), Cause { condition, ..cause }));
            }
        }
        causes
    }
}

#[derive(Clone, Copy)]
struct Cause {
    source: Place,
    /// The last condition on the way from there.
    condition: Option<Span>,
}

fn is_binding(module: &Module, place: Place) -> bool {
    matches!(place.space(module), Space::Uniform | Space::Buffer | Space::Handle)
}

/// The pixels of a quad are of one primitive.
fn varies_in_a_quad(module: &Module, place: Place) -> bool {
    use BuiltIn::*;
    let is_per_primitive = |it: &seedance_ir::Decorations| {
        it.qualities.intersects(Qualities::FLAT | Qualities::PER_PRIMITIVE)
            || matches!(it.built_in, Some(FrontFacing | PrimitiveId | Layer | ViewportIndex | ViewIndex))
    };
    place.space(module) == Space::Input && !place.decorations(module).any(is_per_primitive)
}
