//! `defines`, `set` and `specialize`, with one value each or as the axes of `variants`.

use std::collections::{HashMap, HashSet};

use seedance_blob::MAX_VARIANTS;
use seedance_source::{Diagnostics, Span};

use super::document::{Node, Parsed, Value};
use crate::project::codes;
use crate::project::pipeline::{Knob, KnobKind, Position, Written};

/// The value of a `set` or a `specialize` that leaves the shader as it is.
const KEEP: &str = "keep";

/// `defines = { A = 1 }` and the like.
pub(super) fn fixed(kind: KnobKind, table: &Node) -> Parsed<Vec<Knob>> {
    table.leaves()?.into_iter().map(|(name, node)| knob(kind, name, node, std::slice::from_ref(node))).collect()
}

/// The axes of the table `variants` in the order of the text, and the combinations that are to be built.
pub(super) fn read(table: &Node, diagnostics: &mut Diagnostics) -> Parsed<(Vec<Knob>, Vec<Vec<u32>>)> {
    let (mut axes, mut exclusions) = (Vec::new(), &[][..]);
    let errors = diagnostics.error_count();
    table.each_entry(diagnostics, |entry, _| {
        match KnobKind::with_key(&entry.key) {
            Some(kind) => {
                for (name, node) in entry.leaves()? {
                    axes.push(knob(kind, name, node, node.list()?)?);
                }
            }
            None if entry.key == "exclude" => exclusions = entry.list()?,
            None => return Err(entry.unknown_key(KnobKind::ALL.map(KnobKind::key).into_iter().chain(["exclude"]))),
        }
        Ok(())
    })?;
    if diagnostics.error_count() > errors {
        return Ok(Default::default());
    }
    axes.sort_by_key(|axis| axis.name.span.start);
    label(&mut axes)?;
    let exclusions = exclusions.iter().map(|node| Exclusion::read(node, &axes)).collect::<Parsed<Vec<_>>>()?;
    let mut variants = combinations(&axes, table.key_span)?;
    variants.retain(|choices| !exclusions.iter().any(|exclusion| exclusion.matches(choices)));
    if variants.is_empty() {
        return Err(codes::VARIANT_COUNT.at(table.key_span, "`exclude` leaves no variant"));
    }
    Ok((axes, variants))
}

fn knob(kind: KnobKind, name: String, node: &Node, values: &[Node]) -> Parsed<Knob> {
    let is_identifier = |word: &str| {
        word.starts_with(|first: char| !first.is_ascii_digit())
            && word.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
    };
    if kind == KnobKind::Define && !name.split('(').next().is_some_and(is_identifier) {
        return Err(codes::BAD_VALUE.at(node.key_span, format!("`{name}` cannot be the name of a macro")));
    }
    if values.is_empty() {
        return Err(node.expected("at least one value"));
    }
    let positions = values.iter().map(|value| position(kind, value)).collect::<Parsed<Vec<_>>>()?;
    let mut labels = HashSet::new();
    if let Some(repeat) = positions.iter().find(|position| !labels.insert(&position.label.value)) {
        return Err(codes::BAD_VALUE.at(repeat.label.span, format!("`{name}` has this value twice")));
    }
    Ok(Knob { kind, label: name.clone(), name: Written { value: name, span: node.key_span }, positions })
}

fn position(kind: KnobKind, node: &Node) -> Parsed<Position> {
    let label = spelling(kind, node)?;
    let value = match (kind, &node.value) {
        // So that both `#if` and `#ifdef` follow it.
        (KnobKind::Define, Value::Bool(truth)) => truth.then(|| "1".to_owned()),
        (KnobKind::Set | KnobKind::Specialize, _) if label == KEEP => None,
        _ => Some(label.clone()),
    };
    Ok(Position { label: Written { value: label, span: node.span }, value })
}

fn spelling(kind: KnobKind, node: &Node) -> Parsed<String> {
    match &node.value {
        Value::Text(text) if text.contains(['\n', '\r']) => Err(node.expected("one line")),
        Value::Text(word) | Value::Number(word) => Ok(word.clone()),
        Value::Bool(truth) => Ok(truth.to_string()),
        Value::List(components) if kind == KnobKind::Set && !components.is_empty() => {
            let components = components.iter().map(|component| spelling(KnobKind::Specialize, component));
            Ok(components.collect::<Parsed<Vec<_>>>()?.join(","))
        }
        Value::List(_) => Err(node.expected("one value").help("a list of values to choose from goes under `variants`")),
        _ => Err(node.expected("a number, a boolean or text")),
    }
}

/// Axes of different kinds that have one name are told apart by their keys.
fn label(axes: &mut [Knob]) -> Parsed<()> {
    let mut uses = HashMap::<String, usize>::new();
    axes.iter().for_each(|axis| *uses.entry(axis.label.clone()).or_default() += 1);
    let mut labels = HashSet::new();
    for axis in axes {
        if uses[&axis.label] > 1 {
            axis.label = axis.path();
        }
        if !labels.insert(axis.label.clone()) {
            return Err(codes::BAD_VALUE.at(axis.name.span, format!("there are two axes `{}`", axis.label)));
        }
    }
    Ok(())
}

/// In the order of a blob: the last axis changes fastest.
fn combinations(axes: &[Knob], span: Span) -> Parsed<Vec<Vec<u32>>> {
    let count = axes.iter().fold(1, |count: usize, axis| count.saturating_mul(axis.positions.len()));
    if count > MAX_VARIANTS {
        let message = format!("the pipeline has more variants than the limit of {MAX_VARIANTS}");
        return Err(codes::VARIANT_COUNT.at(span, message));
    }
    let choices = |mut rest: usize| {
        let mut choices = vec![0; axes.len()];
        for (choice, axis) in choices.iter_mut().zip(axes).rev() {
            (*choice, rest) = ((rest % axis.positions.len()) as u32, rest / axis.positions.len());
        }
        choices
    };
    Ok((0..count).map(choices).collect())
}

/// Some axes, each with some of its choices.
struct Exclusion(Vec<(usize, HashSet<u32>)>);

impl Exclusion {
    fn read(table: &Node, axes: &[Knob]) -> Parsed<Self> {
        let conditions = table.leaves()?.into_iter().map(|(name, node)| {
            let Some(index) = axes.iter().position(|axis| axis.path() == name || axis.label == name) else {
                let error = codes::UNKNOWN_KEY.at(node.key_span, format!("there is no axis `{name}`"));
                return Err(error.note(format!("the axes are {:?}", Vec::from_iter(axes.iter().map(Knob::path)))));
            };
            let values = node.list().unwrap_or(std::slice::from_ref(node));
            Ok((index, values.iter().map(|value| choice(&axes[index], value)).collect::<Parsed<_>>()?))
        });
        conditions.collect::<Parsed<_>>().map(Self)
    }

    fn matches(&self, choices: &[u32]) -> bool {
        self.0.iter().all(|(axis, excluded)| excluded.contains(&choices[*axis]))
    }
}

fn choice(axis: &Knob, value: &Node) -> Parsed<u32> {
    let wanted = spelling(axis.kind, value)?;
    let index = axis.labels().position(|label| label == wanted);
    index.map(|index| index as u32).ok_or_else(|| value.not_one_of(&Vec::from_iter(axis.labels())))
}
