//! Gathers the nodes of each subject into one, and describes it.

use rustc_hash::FxHashMap;
use seedance_ir::{Constant, ConstantKind, Module, Scalar, Space};
use seedance_source::{SourceMap, Span};

use super::{NodeKind, ViewNode};
use crate::dependence::{Fact, Graph, NodeId, Subject};
use crate::set::{Setting, Targets};

/// Of a longer condition, only the start is its name.
const MAX_CONDITION_CHARS: usize = 60;

pub(super) struct Subjects {
    /// By stage, and then in the order in which the shader comes to them.
    pub(super) nodes: Vec<ViewNode>,
    /// For each node of the dependence graph, which of those it is part of.
    pub(super) of_node: Vec<Option<usize>>,
}

impl Subjects {
    pub(super) fn find(
        graph: &Graph,
        counts: &[bool],
        modules: &[Module],
        sources: &[&SourceMap],
        settings: &[Setting],
    ) -> Self {
        let (mut groups, mut positions) = (Vec::<(usize, Subject, Vec<NodeId>)>::new(), FxHashMap::default());
        for id in graph.nodes.node_indices() {
            let node = &graph.nodes[id];
            let Some(subject) = node.subject.filter(|_| !is_only_written(graph, modules, id)) else { continue };
            let position = *positions.entry((node.stage, subject)).or_insert_with(|| {
                groups.push((node.stage, subject, Vec::new()));
                groups.len() - 1
            });
            groups[position].2.push(id);
        }
        groups.sort_by_key(|&(stage, ..)| stage);

        let describers: Vec<_> = (modules.iter().zip(sources))
            .map(|(module, sources)| {
                let settings = settings.iter().map(|setting| (setting, Targets::find(module, &setting.name))).collect();
                Describer { graph, counts, module, sources, settings }
            })
            .collect();
        let mut subjects = Self { nodes: Vec::new(), of_node: vec![None; graph.nodes.node_count()] };
        for (stage, subject, members) in groups {
            members.iter().for_each(|member| subjects.of_node[member.index()] = Some(subjects.nodes.len()));
            subjects.nodes.push(describers[stage].describe(subject, graph.tag_of(modules, members[0]), &members));
        }
        subjects
    }
}

/// Whether `id` is the cell of a buffer that is stored into and never read, which is shown as an output alone.
fn is_only_written(graph: &Graph, modules: &[Module], id: NodeId) -> bool {
    let node = &graph.nodes[id];
    matches!(node.subject, Some(Subject::Memory(place)) if place.space(&modules[node.stage]).is_storage())
        && graph.dependences(id).next().is_some()
        && graph.dependents(id).next().is_none()
}

struct Describer<'a> {
    graph: &'a Graph,
    counts: &'a [bool],
    module: &'a Module,
    sources: &'a SourceMap,
    settings: Vec<(&'a Setting, Targets)>,
}

impl Describer<'_> {
    fn describe(&self, subject: Subject, tag: Option<seedance_source::Name>, members: &[NodeId]) -> ViewNode {
        let (module, nodes) = (self.module, || members.iter().map(|&member| &self.graph.nodes[member]));
        let (kind, name, span) = self.identify(subject, members[0]);
        let reached = || nodes().filter(|node| node.fact != Fact::Unreached);
        let constants: Option<Vec<_>> = reached().map(|node| node.constant()).collect();
        let constants = constants.filter(|it| !it.is_empty() && !matches!(subject, Subject::Written(_)));
        let only = constants.as_ref().filter(|all| all.iter().all(|&it| it == all[0])).map(|all| all[0]);
        let setting = self
            .settings
            .iter()
            .rfind(|(_, targets)| tag.is_some() && targets.tag == tag || self.names(targets, subject));
        let is_const = setting.is_some() || constants.is_some();
        // A tagged constant is still part of the result. A constant varying is no longer passed.
        let is_live = nodes().any(|node| node.is_live)
            || kind == NodeKind::Value && members.iter().any(|member| self.counts[member.index()]);
        ViewNode {
            name,
            kind,
            stage: module.entry.stage,
            tag: tag.map(|tag| module.names[tag].to_owned()),
            is_const,
            value: only.and_then(|it| numbers(module, it)).or(setting.map(|(setting, _)| setting.value.clone())),
            is_pruned: !is_live || kind == NodeKind::Condition && is_const,
            at: self.sources.resolve(span),
        }
    }

    /// Whether a setting names all of `subject`.
    fn names(&self, targets: &Targets, subject: Subject) -> bool {
        match subject {
            Subject::Memory(place) => {
                targets.members.iter().any(|(global, path)| *global == place.global && path == place.member.as_slice())
            }
            Subject::Specialization(constant) => {
                matches!(self.module.constants.kind(constant), ConstantKind::Specializable { id, .. } if targets.constant_ids.contains(&id))
            }
            _ => false,
        }
    }

    fn identify(&self, subject: Subject, first: NodeId) -> (NodeKind, String, Span) {
        let module = self.module;
        match subject {
            Subject::Memory(place) => {
                let kind = match place.space(module) {
                    Space::Input => NodeKind::Input,
                    Space::Output => NodeKind::Output,
                    Space::Private | Space::Shared => NodeKind::Value,
                    _ => NodeKind::Resource,
                };
                (kind, place.name(module), place.span(module))
            }
            Subject::Written(place) => (NodeKind::Output, place.name(module), self.span_of(first)),
            Subject::Discard => (NodeKind::Output, "discard".to_owned(), self.span_of(first)),
            Subject::Specialization(constant) => {
                let name = match module.constants.kind(constant) {
                    ConstantKind::Specializable { name: Some(name), .. } => module.names[name].to_owned(),
                    ConstantKind::Specializable { id, .. } => format!("constant_id = {id}"),
                    _ => String::new(),
                };
                (NodeKind::SpecializationConstant, name, Span::NONE)
            }
            Subject::Condition(span) => (NodeKind::Condition, condition_name(self.sources.text(span)), span),
            Subject::Tagged { name, span, .. } => {
                (NodeKind::Value, name.map_or("", |name| &module.names[name]).to_owned(), span)
            }
        }
    }

    fn span_of(&self, node: NodeId) -> Span {
        self.graph.nodes[node].origin.map_or(Span::NONE, |(function, inst)| self.module.functions[function][inst].span)
    }
}

/// The start of the text, on one line. Of a whole statement, that is what comes before its body.
fn condition_name(text: &str) -> String {
    let head: String = text.chars().take(8 * MAX_CONDITION_CHARS).take_while(|&character| character != '{').collect();
    let line = head.split_whitespace().collect::<Vec<_>>().join(" ");
    if line.is_empty() { "condition".to_owned() } else { super::style::shortened(&line, MAX_CONDITION_CHARS) }
}

fn numbers(module: &Module, constant: Constant) -> Option<String> {
    let scalar = module.constants.ty(constant).component()?;
    Some(match module.constants.kind(constant) {
        ConstantKind::Composite(parts) => {
            let parts: Vec<_> = parts.iter().map(|&part| numbers(module, part)).collect::<Option<_>>()?;
            let is_filled =
                parts.iter().all(|part| *part == parts[0]) && !module.constants.ty(constant).as_numeric()?.is_matrix();
            if is_filled { parts[0].clone() } else { parts.join(",") }
        }
        ConstantKind::Scalar(bits) => match scalar {
            Scalar::Bool => (bits != 0).to_string(),
            Scalar::F64 => f64::from_bits(bits).to_string(),
            _ if scalar.is_float() => (f64::from_bits(bits) as f32).to_string(),
            _ if scalar.is_signed() => (bits as i64).to_string(),
            _ => bits.to_string(),
        },
        _ => return None,
    })
}
