//! The lexical scopes of a function. An instruction is in the scope that its place in the source is in, so no pass
//! has to keep track of them.

use std::cmp::Reverse;
use std::ops::Range;

use seedance_ir::Function;
use spirv::NonsemanticShaderDebuginfo100Op as Debug;

use crate::SourceLine;
use crate::emit::{Id, Writer};

struct Scope {
    bytes: Range<usize>,
    id: Id,
    parent: Option<usize>,
}

#[derive(Default)]
pub(super) struct Scopes {
    function: Id,
    file: usize,
    /// By where they start, the function's body first.
    nested: Vec<Scope>,
}

impl Scopes {
    /// The position of the innermost scope that holds `offset`.
    fn find(&self, offset: usize) -> Option<usize> {
        let last_before = self.nested.partition_point(|scope| scope.bytes.start <= offset).checked_sub(1);
        std::iter::successors(last_before, |&index| self.nested[index].parent)
            .find(|&index| self.nested[index].bytes.contains(&offset))
    }

    pub(super) fn at(&self, place: SourceLine) -> Id {
        self.find(place.offset).filter(|_| place.file == self.file).map_or(self.function, |index| self.nested[index].id)
    }

    /// Whether `place` is among the parameters.
    pub(super) fn is_in_header(&self, place: SourceLine) -> bool {
        place.file == self.file && self.nested.first().is_some_and(|body| place.offset < body.bytes.start)
    }
}

impl Writer<'_> {
    pub(super) fn describe_scopes(&mut self, function: &Function, described: Id) -> Scopes {
        let file = self.place_of(function.span).map_or(0, |place| place.file);
        let offset = |span| self.place_of(span).filter(|place| place.file == file).map(|place| place.offset);
        let mut spans: Vec<_> =
            function.scopes.iter().filter_map(|&span| Some((offset(span)?..offset(span.after())?, span))).collect();
        spans.sort_by_key(|(bytes, _)| (bytes.start, Reverse(bytes.end)));
        let mut scopes = Scopes { function: described, file, nested: Vec::with_capacity(spans.len()) };
        for (bytes, span) in spans {
            let parent = scopes.find(bytes.start);
            let id = parent.map_or(described, |parent| {
                let [source, line, column] = self.debug_place(span);
                self.describe(Debug::DebugLexicalBlock, &[source, line, column, scopes.nested[parent].id])
            });
            scopes.nested.push(Scope { bytes, id, parent });
        }
        scopes
    }
}
