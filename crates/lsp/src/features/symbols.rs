//! The outline of a document.

use rustc_hash::FxHashMap;
use seedance_glsl::outline::{Declaration, Kind, Scope};
use serde_json::{Value, json};

use super::Query;
use crate::protocol::Answer;

const CONSTANT: u8 = 14;

/// The protocol's `SymbolKind`.
fn symbol_kind(kind: Kind) -> u8 {
    match kind {
        Kind::Member => 8,
        Kind::Block => 11,
        Kind::Function => 12,
        Kind::Variable | Kind::Parameter => 13,
        Kind::Constant => CONSTANT,
        Kind::Type => 23,
    }
}

pub(crate) fn symbols(query: &Query<'_>) -> Answer {
    let (index, text) = (query.index(), query.text());
    let here = |span| index.place(span).filter(|place| *place.file == *query.path).map(|place| place.bytes);
    // A symbol's range holds its name and its children.
    let symbol = |declaration: &Declaration, children: Vec<(usize, usize, Value)>| {
        let name = here(declaration.span)?;
        let end = children
            .iter()
            .map(|&(_, end, _)| end)
            .chain(here(declaration.end).map(|body| body.end))
            .fold(name.end, usize::max);
        let children: Vec<_> =
            children.into_iter().filter(|&(start, ..)| start >= name.start).map(|(.., child)| child).collect();
        let (range, selection, kind) =
            (text.range(&(name.start..end)), text.range(&name), symbol_kind(declaration.kind));
        let symbol = json!({ "name": declaration.name, "detail": declaration.labels[0], "kind": kind, "range": range, "selectionRange": selection, "children": children });
        Some((name.start, end, symbol))
    };
    let mut members = FxHashMap::<usize, Vec<_>>::default();
    for (parent, member) in index.declarations().iter().filter_map(|it| Some((it.parent?, symbol(it, Vec::new())?))) {
        members.entry(parent).or_default().push(member);
    }
    let globals =
        index.declarations().iter().enumerate().filter(|(_, it)| it.scope == Scope::Global && it.parent.is_none());
    let mut all: Vec<_> =
        globals.filter_map(|(position, it)| symbol(it, members.remove(&position).unwrap_or_default())).collect();
    for found in index.macros.iter().filter(|it| *it.place.file == *query.path) {
        let (bytes, range) = (&found.place.bytes, text.range(&found.place.bytes));
        all.push((
            bytes.start,
            bytes.end,
            json!({ "name": found.name, "kind": CONSTANT, "range": range, "selectionRange": range }),
        ));
    }
    all.sort_by_key(|&(start, ..)| start);
    Ok(all.into_iter().map(|(.., symbol)| symbol).collect())
}
