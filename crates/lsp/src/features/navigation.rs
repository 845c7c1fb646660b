//! Definitions, references and renaming.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;

use seedance_glsl::outline::{Kind, Scope};
use seedance_grammar::TokenKind;
use serde_json::{Map, Value, json};

use super::{Query, location};
use crate::cursor;
use crate::index::{Index, Place, Target};
use crate::protocol::{Answer, ErrorCode, Range};
use crate::workspace::library_file;

pub(crate) fn definition(query: &Query<'_>) -> Answer {
    let (index, offset) = (query.index(), query.offset()?);
    let included = || location(query.workspace, &index.included_at(query.path, offset)?, &(0..0));
    let declared = || {
        index
            .definition(index.at(query.path, offset)?.1)
            .and_then(|place| location(query.workspace, &place.file, &place.bytes))
    };
    Ok(included().or_else(declared).into())
}

/// Every occurrence of something, in every shader and variant that reads the file where it is declared.
struct Search<'i> {
    own: &'i Index,
    others: Vec<Index>,
    /// Where it is declared. Each branch of an `#if` may have a declaration of its own.
    definitions: Vec<Place>,
    places: BTreeMap<Rc<Path>, BTreeSet<(usize, usize)>>,
}

impl<'i> Search<'i> {
    fn new(query: &Query<'i>, target: Target) -> Self {
        let own = query.index();
        let definitions = Vec::from_iter(own.definition(target));
        let is_in_project = |place: &&Place| place.file.has_root();
        let file = definitions.first().filter(is_in_project).map_or(query.path, |place| &place.file);
        let others = query.project().contexts_reading(file).into_iter().map(Index::new).collect();
        let mut search = Self { own, others, definitions, places: BTreeMap::new() };
        // Two declarations are one if some place means the one here and the other there.
        while search.spread(own.name_of(target)) {}
        search
    }

    fn holds(&self, place: &Place) -> bool {
        self.places.get(&place.file).is_some_and(|ranges| ranges.contains(&(place.bytes.start, place.bytes.end)))
    }

    fn indexes(&self) -> impl Iterator<Item = &Index> {
        std::iter::once(self.own).chain(&self.others)
    }

    /// Returns whether it found another declaration.
    fn spread(&mut self, name: &str) -> bool {
        let (mut places, mut definitions) = (Vec::new(), Vec::new());
        for index in self.indexes() {
            for (place, target) in index.occurrences.iter().filter(|&&(_, target)| index.name_of(target) == name) {
                match index.definition(*target) {
                    Some(definition) if self.definitions.contains(&definition) => {
                        places.extend((!self.holds(place)).then(|| place.clone()))
                    }
                    Some(definition) if self.holds(place) && !definitions.contains(&definition) => {
                        definitions.push(definition)
                    }
                    _ => {}
                }
            }
        }
        let has_grown = !places.is_empty() || !definitions.is_empty();
        places.into_iter().for_each(|Place { file, bytes }| {
            _ = self.places.entry(file).or_default().insert((bytes.start, bytes.end))
        });
        self.definitions.extend(definitions);
        has_grown
    }

    /// The ranges in each file, by its URI.
    fn by_file(&self, query: &Query<'_>, with_declarations: bool) -> Vec<(String, Vec<Range>)> {
        let in_file = |(file, ranges): (&Rc<Path>, &BTreeSet<_>)| {
            let places = ranges.iter().map(|&(start, end)| Place { file: file.clone(), bytes: start..end });
            let wanted = places.filter(|place| with_declarations || !self.definitions.contains(place));
            Some((
                query.workspace.uri_of(file)?,
                query.workspace.with_text(file, |text| wanted.map(|place| text.range(&place.bytes)).collect()),
            ))
        };
        self.places.iter().filter_map(in_file).collect()
    }
}

pub(crate) fn references(query: &Query<'_>) -> Answer {
    let Some(&(_, target)) = query.index().at(query.path, query.offset()?) else { return Ok(Value::Null) };
    let found = Search::new(query, target).by_file(query, query.given.context["includeDeclaration"] == true);
    Ok(found
        .iter()
        .flat_map(|(uri, ranges)| ranges.iter().map(move |range| json!({ "uri": uri, "range": range })))
        .collect())
}

fn renamable<'i>(query: &Query<'i>) -> Answer<&'i (Place, Target)> {
    let index = query.index();
    let found = index
        .at(query.path, query.offset()?)
        .ok_or_else(|| ErrorCode::Failed.because("there is no declared name here"))?;
    let reason = match index.definition(found.1) {
        Some(place) if library_file(&place.file).is_some() => "it belongs to the standard library",
        Some(place) if query.workspace.uri_of(&place.file).is_some() && index.name_of(found.1) != "main" => {
            return Ok(found);
        }
        Some(_) if matches!(found.1, Target::Macro(_)) => "the manifest defines it",
        _ => "GLSL fixes its name",
    };
    Err(ErrorCode::Failed.because(format!("`{}` cannot be renamed: {reason}", index.name_of(found.1))))
}

pub(crate) fn prepare_rename(query: &Query<'_>) -> Answer {
    renamable(query).map(|(place, _)| json!(query.text().range(&place.bytes)))
}

pub(crate) fn rename(query: &Query<'_>) -> Answer {
    let (&(_, target), name) = (renamable(query)?, query.given.new_name.as_deref().unwrap_or_default());
    let is_name =
        cursor::words(name).next().is_some_and(|word| word.kind == TokenKind::Identifier && word.text == name);
    if !is_name
        || name.starts_with("gl_")
        || seedance_grammar::is_keyword(name)
        || seedance_glsl::outline::is_type_name(name)
    {
        return Err(ErrorCode::Failed.because(format!("`{name}` cannot be declared in GLSL")));
    }
    let search = Search::new(query, target);
    if name != search.own.name_of(target) && search.indexes().any(|index| collides(index, &search, name)) {
        return Err(ErrorCode::Failed.because(format!("`{name}` already means something there")));
    }
    let edits = |(uri, ranges): (String, Vec<Range>)| {
        (uri, ranges.iter().map(|range| json!({ "range": range, "newText": name })).collect())
    };
    Ok(json!({ "changes": search.by_file(query, true).into_iter().map(edits).collect::<Map<_, _>>() }))
}

/// Whether `name` could hide, or be hidden by, something that has it now.
fn collides(index: &Index, search: &Search<'_>, name: &str) -> bool {
    let mut renamed = index.occurrences.iter().filter(|(place, _)| search.holds(place)).map(|&(_, target)| target);
    let holders: Vec<_> = index.declarations().iter().filter(|it| it.name == name).collect();
    let overlap = |a, b| {
        index
            .place(a)
            .zip(index.place(b))
            .is_none_or(|(a, b)| a.file == b.file && a.bytes.start < b.bytes.end && b.bytes.start < a.bytes.end)
    };
    renamed.any(|target| match target {
        _ if index.macros.iter().any(|it| it.name == name) => true,
        Target::Macro(_) => !holders.is_empty(),
        Target::Declared(position) => holders.iter().any(|other| {
            let own = &index.declarations()[position];
            match (own.scope, other.scope) {
                (Scope::Nowhere, _) | (_, Scope::Nowhere) => (own.kind, own.parent) == (Kind::Member, other.parent),
                (Scope::Within(own), Scope::Within(other)) => overlap(own, other),
                _ => true,
            }
        }),
    })
}
