//! What positions mean.
//!
//! As in Clang, every inclusion of a file and every macro expansion owns a range of one address space. An expansion's
//! range mirrors the macro's body, so that a token's position says both where it is spelt and which call produced it,
//! and recording an expansion is one push. Arguments keep the positions that they had. Each range has one spare
//! position, so that the end of its last token lies inside it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Arena, Handle, Pos, SourceFile, Span};

/// The limit on a shader with its includes.
pub const MAX_SOURCE_BYTES: usize = 64 << 20;

/// Files lie below this position and expansions from it on.
const FIRST_EXPANSION: u32 = 1 << 28;

/// Later expansions are not recorded: their tokens are put at the call.
const MAX_EXPANSIONS: usize = 1 << 20;

crate::handle! {
    /// One inclusion of a [`SourceFile`].
    pub struct FileId;
}

/// A file would have taken the total past [`MAX_SOURCE_BYTES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceTooLarge;

#[derive(Clone, Debug)]
struct Inclusion {
    start: u32,
    file: Arc<SourceFile>,
    included_at: Span,
    /// Each with the index of the first line that it applies to.
    line_directives: Vec<(usize, LineDirective)>,
}

#[derive(Clone, Copy, Debug)]
struct Expansion {
    start: u32,
    name: Span,
    body: Span,
    call: Span,
}

impl Expansion {
    fn end(&self) -> u32 {
        self.start + (self.body.end.0 - self.body.start.0)
    }

    /// Where `span`, which lies in this expansion, is in the macro's definition.
    fn spelling(&self, span: Span) -> Span {
        let spell = |pos: Pos| Pos(self.body.start.0 + (pos.0.min(self.end()) - self.start));
        Span::new(spell(span.start), spell(span.end))
    }
}

/// The owner of a position. An entry compares greater than those that led to it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Entry {
    File(FileId),
    Expansion(usize),
}

/// What a `#line` says of the line after it.
#[derive(Clone, Debug, Default)]
pub struct LineDirective {
    pub line: u32,
    /// The value of `__FILE__`.
    pub file_number: u32,
    /// Reported in place of the file's own name.
    pub file_name: Option<Arc<str>>,
}

/// A line as it is reported, with `#line` applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line<'a> {
    pub file: FileId,
    pub file_name: &'a str,
    pub file_number: u32,
    pub number: u32,
}

/// A span in a file. Lines and columns count from 1, columns in characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    /// The name to report, which `#line` can change, as it can the lines.
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    /// The file that really holds `bytes`.
    pub path: String,
    pub bytes: Range<usize>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// The files and macro expansions of one compilation.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    files: Arena<FileId, Inclusion>,
    expansions: Vec<Expansion>,
    bytes: usize,
}

impl SourceMap {
    /// Gives positions to `file`, which the directive at `included_at`, or with [`Span::NONE`] nothing, asked for.
    pub fn add_file(&mut self, file: Arc<SourceFile>, included_at: Span) -> Result<FileId, SourceTooLarge> {
        let (start, bytes) = (1 + self.bytes + self.files.len(), self.bytes + file.text().len());
        if bytes > MAX_SOURCE_BYTES || self.files.len() >= MAX_SOURCE_BYTES {
            return Err(SourceTooLarge);
        }
        self.bytes = bytes;
        Ok(self.files.push(Inclusion { start: start as u32, file, included_at, line_directives: Vec::new() }))
    }

    /// Records that `call` expanded the macro defined with `name` and `body`, and returns the position that stands
    /// for the start of the body, or `None` if the map is full.
    #[inline]
    pub fn add_expansion(&mut self, name: Span, body: Span, call: Span) -> Option<Pos> {
        let start = self.expansions.last().map_or(FIRST_EXPANSION, |last| last.end() + 1);
        start.checked_add(body.end.0 - body.start.0 + 1).filter(|_| self.expansions.len() < MAX_EXPANSIONS)?;
        self.expansions.push(Expansion { start, name, body, call });
        Some(Pos(start))
    }

    /// Renumbers the lines after the one that holds `end`, the end of a `#line`.
    pub fn add_line_directive(&mut self, end: Pos, directive: LineDirective) {
        if let Some((id, bytes)) = self.file_range(Span::new(end, end)) {
            let inclusion = &mut self.files[id];
            inclusion.line_directives.push((inclusion.file.line_index(bytes.start) + 1, directive));
        }
    }

    /// The latest `#line` of a file.
    pub fn line_directive(&self, id: FileId) -> Option<&LineDirective> {
        self.files[id].line_directives.last().map(|(_, directive)| directive)
    }

    pub fn file(&self, id: FileId) -> &Arc<SourceFile> {
        &self.files[id].file
    }

    /// Every inclusion, in order. The first is the shader itself.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        self.files.iter().map(|(id, inclusion)| (id, &*inclusion.file))
    }

    /// The position of the first byte of [`SourceFile::spliced`].
    pub fn start(&self, id: FileId) -> Pos {
        Pos(self.files[id].start)
    }

    /// Whether `pos` belongs to a token that came from the body of a macro.
    pub fn is_expanded(&self, pos: Pos) -> bool {
        pos.0 >= FIRST_EXPANSION
    }

    /// Where `span` is in a file; for something that a macro produced, where the outermost macro was called.
    pub fn resolve(&self, span: Span) -> Option<Location> {
        let (id, bytes) = self.file_range(span)?;
        let file = self.file(id);
        let (first, last) = (self.line_at(id, bytes.start), self.line_at(id, bytes.end));
        Some(Location {
            file: first.file_name.to_owned(),
            line: first.number,
            column: file.column(bytes.start),
            end_line: last.number,
            end_column: file.column(bytes.end),
            path: file.name().to_owned(),
            bytes,
        })
    }

    /// The line on which [`resolve`](Self::resolve) would put `pos`. It allocates nothing and counts no columns.
    pub fn line(&self, pos: Pos) -> Option<Line<'_>> {
        let (id, bytes) = self.file_range(Span::new(pos, pos))?;
        Some(self.line_at(id, bytes.start))
    }

    /// The text of `span` as it was written, be that in a macro's body. [`Span::NONE`] has none.
    pub fn text(&self, span: Span) -> &str {
        self.file_range(self.written(span)).and_then(|(id, bytes)| self.file(id).text().get(bytes)).unwrap_or("")
    }

    /// Where the token at `span` is spelt: in a macro's body, if it came from one.
    pub fn spelling(&self, span: Span) -> Option<(FileId, Range<usize>)> {
        self.file_range(self.macro_trail(span).next().map_or(span, |(_, spelling)| spelling))
    }

    /// The place to edit in order to change `span`: the call for the whole or an edge of an expansion, and the
    /// macro's body for a part.
    pub(crate) fn written(&self, span: Span) -> Span {
        let span = self.unexpand(span);
        self.macro_trail(span).next().map_or(span, |(_, spelling)| spelling)
    }

    /// Takes `span` out of the expansions that it is the whole or an edge of.
    pub(crate) fn unexpand(&self, mut span: Span) -> Span {
        while let Some((Entry::Expansion(index), common)) = self.common(span) {
            let expansion = &self.expansions[index];
            let (start, end) = (expansion.start, expansion.end());
            span = match (common.start.0, common.end.0) {
                ends if ends == (start, end) => expansion.call,
                ends if ends == (start, start) => expansion.call.before(),
                ends if ends == (end, end) => expansion.call.after(),
                _ => break,
            };
        }
        span
    }

    /// The macros that produced `span`, innermost first: the name in each definition, and the part of its body.
    pub(crate) fn macro_trail(&self, mut span: Span) -> impl Iterator<Item = (Span, Span)> {
        std::iter::from_fn(move || {
            let (Entry::Expansion(index), common) = self.common(span)? else { return None };
            let expansion = &self.expansions[index];
            span = expansion.call;
            Some((expansion.name, expansion.spelling(common)))
        })
    }

    /// The `#include`s that led to `span`, innermost first.
    pub(crate) fn include_trail(&self, span: Span) -> impl Iterator<Item = Span> {
        let includer = |&span: &Span| Some(self.files[self.file_range(span)?.0].included_at).filter(|at| !at.is_none());
        std::iter::successors(includer(&span), includer)
    }

    /// The file and the bytes of [`SourceFile::text`] that [`resolve`](Self::resolve) reports.
    pub fn file_range(&self, mut span: Span) -> Option<(FileId, Range<usize>)> {
        loop {
            match self.common(span)? {
                (Entry::Expansion(index), _) => span = self.expansions[index].call,
                (Entry::File(id), common) => {
                    let Inclusion { start, file, .. } = &self.files[id];
                    let offset = |pos: Pos| (pos.0 - start).min(file.spliced().len() as u32);
                    return Some((id, file.unsplice(offset(common.start)..offset(common.end))));
                }
            }
        }
    }

    pub(crate) fn line_at(&self, id: FileId, offset: usize) -> Line<'_> {
        let Inclusion { file, line_directives, .. } = &self.files[id];
        let index = file.line_index(offset);
        match line_directives[..line_directives.partition_point(|&(first, _)| first <= index)].last() {
            None => Line { file: id, file_name: file.name(), file_number: 0, number: index as u32 + 1 },
            Some((first, directive)) => Line {
                file: id,
                file_name: directive.file_name.as_deref().unwrap_or(file.name()),
                file_number: directive.file_number,
                number: directive.line.saturating_add((index - first) as u32),
            },
        }
    }

    fn entry(&self, pos: Pos) -> Option<Entry> {
        if self.is_expanded(pos) {
            self.expansions.partition_point(|expansion| expansion.start <= pos.0).checked_sub(1).map(Entry::Expansion)
        } else {
            let following = self.files.values().as_slice().partition_point(|inclusion| inclusion.start <= pos.0);
            following.checked_sub(1).map(|index| Entry::File(FileId::from_index(index)))
        }
    }

    /// The innermost entry that holds all of `span`, and the span there.
    fn common(&self, span: Span) -> Option<(Entry, Span)> {
        // Each end grows into the call or `#include` that it came from.
        let (mut first, mut last) = (span.before(), span.after());
        loop {
            let (first_entry, last_entry) = match (self.entry(first.start), self.entry(last.end)) {
                (Some(first), Some(last)) => (first, last),
                (Some(entry), None) => return Some((entry, first.before())),
                (None, entry) => return Some((entry?, last.after())),
            };
            if first_entry == last_entry {
                return Some((first_entry, self.cover(first_entry, first, last)));
            }
            let (deeper, entry) =
                if first_entry > last_entry { (&mut first, first_entry) } else { (&mut last, last_entry) };
            *deeper = match entry {
                Entry::Expansion(index) => self.expansions[index].call,
                Entry::File(id) => self.files[id].included_at,
            };
        }
    }

    /// The smallest span of `entry` around both `first` and `last`.
    fn cover(&self, entry: Entry, first: Span, last: Span) -> Span {
        let inside = |pos: Pos| self.entry(pos) == Some(entry);
        let ends = [first.start, first.end, last.start, last.end].into_iter().filter(|&pos| inside(pos));
        let both = ends.fold(first.before(), |span, pos| Span::new(span.start.min(pos), span.end.max(pos)));
        if first.start <= last.end || first.start != first.end || last.start != last.end {
            return both;
        }
        // Two arguments that a macro used in the other order: the call is what they have in common.
        let calls = self.expansions.iter().rev().map(|expansion| expansion.call);
        let mut around = calls.filter(|call| call.start <= both.start && both.end <= call.end);
        around.find(|call| inside(call.start) && inside(call.end)).unwrap_or(both)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    /// Adds a file, and returns a function that gives the span of the last occurrence of some text in it.
    pub(crate) fn add(map: &mut SourceMap, name: &str, text: &str, at: Span) -> impl Fn(&str) -> Span + use<> {
        let id = map.add_file(Arc::new(SourceFile::new(name, text.as_bytes())), at).unwrap();
        let (base, text) = (map.start(id).0, text.to_owned());
        move |part| {
            let start = base + text.rfind(part).unwrap() as u32;
            Span::new(Pos(start), Pos(start + part.len() as u32))
        }
    }

    #[test]
    fn spans_in_expansions_resolve_to_the_call() {
        let mut map = SourceMap::default();
        let find = add(&mut map, "a", "#define F(x, y) y * x + 2\nint i = F(p, q);", Span::NONE);
        let base = map.add_expansion(find("F(x"), find("y * x + 2"), find("F(p, q)")).unwrap().0;
        let two = Span::new(Pos(base + 8), Pos(base + 9));
        assert_eq!(map.resolve(two).unwrap().to_string(), "a:2:9");
        assert_eq!(map.text(two), "2");
        assert_eq!(map.text(find("q").to(two)), "F(p, q)");
        assert_eq!(map.text(find("q").to(find("p"))), "F(p, q)");
        assert_eq!(map.text(find("int").to(two)), "int i = F(p, q)");
        assert_eq!(map.written(two.after()), find(";").before());
    }

    #[test]
    fn a_span_that_leaves_an_included_file_covers_the_include() {
        let mut map = SourceMap::default();
        let outer = add(&mut map, "a", "#include \"b\"\n+ 2", Span::NONE);
        let inner = add(&mut map, "b", "1", outer("#include \"b\""));
        assert_eq!(map.text(inner("1").to(outer("2"))), "#include \"b\"\n+ 2");
        assert_eq!(map.resolve(Span::NONE), None);
    }

    #[test]
    fn line_directives_renumber_later_lines_only() {
        let mut map = SourceMap::default();
        let find = add(&mut map, "a", "x\n#line\n\n\u{e9} y", Span::NONE);
        let directive = LineDirective { line: 40, file_number: 0, file_name: Some("b".into()) };
        map.add_line_directive(find("#line").end, directive);
        assert_eq!(map.resolve(find("x")).unwrap().to_string(), "a:1:1");
        assert_eq!(map.resolve(find("y")).unwrap().to_string(), "b:41:3");
    }

    const _: () = {
        const fn is_shareable<T: Send + Sync>() {}
        is_shareable::<(SourceMap, crate::Report)>();
    };

    #[test]
    fn a_full_map_refuses_expansions() {
        let mut map = SourceMap::default();
        let body = Span::new(Pos(1), Pos(1 << 26));
        assert_eq!((0..100).filter_map(|_| map.add_expansion(body, body, body)).count(), 59);
    }
}
