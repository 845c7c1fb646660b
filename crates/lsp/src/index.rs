//! One shader's names, by where they are spelt.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use seedance::editor::{Depth, Survey, normalize};
use seedance_glsl::outline::{Declaration, Scope};
use seedance_source::{FileId, SideTable, Span};

use crate::context::Context;
use crate::cursor;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub(crate) file: Rc<Path>,
    pub(crate) bytes: Range<usize>,
}

impl Place {
    pub(crate) fn touches(&self, file: &Path, offset: usize) -> bool {
        (self.bytes.start..=self.bytes.end).contains(&offset) && *self.file == *file
    }
}

/// What a name stands for: a position in the outline's declarations, or in the index's macros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Declared(usize),
    Macro(usize),
}

pub(crate) struct Macro {
    pub(crate) name: String,
    pub(crate) place: Place,
    /// From the name to the end of the body.
    pub(crate) definition: String,
}

pub(crate) struct Index {
    pub(crate) context: Context,
    pub(crate) survey: Survey,
    /// Declarations are among them.
    pub(crate) occurrences: Vec<(Place, Target)>,
    pub(crate) macros: Vec<Macro>,
    paths: SideTable<FileId, Option<Rc<Path>>>,
}

impl Index {
    pub(crate) fn new(context: Context) -> Self {
        let (survey, mut paths) = (context.survey(Depth::Declarations), SideTable::default());
        survey.sources.files().for_each(|(id, file)| paths[id] = Some(normalize(file.name().as_ref()).into()));
        let mut index = Self { context, survey, occurrences: Vec::new(), macros: Vec::new(), paths };
        let Survey { outline, trace, sources } = &index.survey;
        let declared =
            outline.declarations.iter().enumerate().map(|(position, declaration)| (declaration.span, position));
        // A name that `##` made is spelt nowhere.
        let spelt = |(span, position): (Span, usize)| {
            Some((index.spelling(span, &outline.declarations[position].name)?, Target::Declared(position)))
        };
        let occurrences = declared.chain(outline.uses.iter().copied()).filter_map(spelt).collect();
        let macros = trace.macros.iter().filter_map(|&(name, body)| {
            Some(Macro {
                name: sources.text(name).to_owned(),
                place: index.place(name)?,
                definition: sources.text(name.to(body)).to_owned(),
            })
        });
        (index.macros, index.occurrences) = (macros.collect(), occurrences);
        index.find_macros();
        index
    }

    /// A macro's name means the macro wherever the checker did not see it, in skipped groups too.
    fn find_macros(&mut self) {
        let by_name: FxHashMap<_, _> =
            self.macros.iter().enumerate().rev().map(|(position, it)| (it.name.as_str(), position)).collect();
        let (taken, mut seen) =
            (FxHashSet::from_iter(self.occurrences.iter().map(|(place, _)| place.clone())), FxHashSet::default());
        for (id, source) in
            self.survey.sources.files().filter(|(_, file)| !by_name.is_empty() && seen.insert(file.name()))
        {
            let Some(file) = &self.paths[id] else { continue };
            let uses = cursor::words(source.text()).filter_map(|word| {
                Some((Target::Macro(*by_name.get(word.text)?), Place { file: file.clone(), bytes: word.bytes }))
            });
            self.occurrences
                .extend(uses.filter(|(_, place)| !taken.contains(place)).map(|(target, place)| (place, target)));
        }
    }

    fn spelling(&self, span: Span, name: &str) -> Option<Place> {
        let (id, bytes) = self.survey.sources.spelling(span)?;
        (self.survey.sources.file(id).text().get(bytes.clone())? == name)
            .then_some(Place { file: self.paths[id].clone()?, bytes })
    }

    /// For something that a macro made, the call.
    pub(crate) fn place(&self, span: Span) -> Option<Place> {
        let (id, bytes) = self.survey.sources.file_range(span)?;
        Some(Place { file: self.paths[id].clone()?, bytes })
    }

    pub(crate) fn declarations(&self) -> &[Declaration] {
        &self.survey.outline.declarations
    }

    pub(crate) fn at(&self, file: &Path, offset: usize) -> Option<&(Place, Target)> {
        self.occurrences.iter().find(|(place, _)| place.touches(file, offset))
    }

    pub(crate) fn name_of(&self, target: Target) -> &str {
        match target {
            Target::Declared(position) => &self.declarations()[position].name,
            Target::Macro(position) => &self.macros[position].name,
        }
    }

    pub(crate) fn definition(&self, target: Target) -> Option<Place> {
        match target {
            Target::Declared(position) => {
                let declaration = &self.declarations()[position];
                self.spelling(declaration.span, &declaration.name).or_else(|| self.place(declaration.span))
            }
            Target::Macro(position) => Some(self.macros[position].place.clone()),
        }
    }

    /// The file that the `#include` at `offset` found.
    pub(crate) fn included_at(&self, file: &Path, offset: usize) -> Option<PathBuf> {
        let mut includes = self.survey.trace.includes.iter();
        includes
            .find(|&&(span, _)| self.place(span).is_some_and(|place| place.touches(file, offset)))
            .map(|(_, name)| normalize(name.as_ref()))
    }

    /// The declarations that a name could mean just after `last`, the latest token. Inner ones come first.
    pub(crate) fn visible(&self, file: &Path, last: Option<&cursor::Word<'_>>) -> Vec<&Declaration> {
        let after = last.map_or(0, |word| word.bytes.end);
        let is_visible = |declaration: &&Declaration| {
            let is_declared =
                self.place(declaration.span).is_none_or(|place| *place.file != *file || place.bytes.end <= after);
            let is_open = |scope: Place| {
                scope.touches(file, after) && (after < scope.bytes.end || last.is_some_and(|word| word.text != "}"))
            };
            match declaration.scope {
                Scope::Global => is_declared,
                Scope::Within(scope) => is_declared && self.place(scope).is_some_and(is_open),
                Scope::Nowhere => false,
            }
        };
        let mut visible: Vec<_> = self.declarations().iter().rev().filter(is_visible).collect();
        visible.sort_by_key(|declaration| (declaration.scope == Scope::Global, declaration.span.is_none()));
        visible
    }

    /// The comment above a declaration, or else the one after it on its line.
    pub(crate) fn comment(&self, place: &Place) -> String {
        let mut files = self.survey.sources.files();
        let Some((_, file)) = files.find(|&(id, _)| self.paths[id].as_ref() == Some(&place.file)) else {
            return String::new();
        };
        let Some((before, after)) = file.text().split_at_checked(place.bytes.start) else { return String::new() };
        let mut lines: Vec<_> =
            before.rsplit('\n').skip(1).map_while(|line| line.trim_start().strip_prefix("//")).collect();
        if lines.is_empty() {
            lines.extend(after.lines().next().and_then(|line| line.split_once("//")).map(|(_, comment)| comment));
        }
        lines.iter().rev().map(|line| line.trim_start_matches('/').trim()).collect::<Vec<_>>().join("\n")
    }
}
