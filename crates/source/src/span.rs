//! Places in the source.

/// A position in one address space that holds every file and every macro expansion of a compilation.
///
/// Only the source map can say what a position means, and it is asked only when something is reported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos(pub u32);

/// From the start of one token to the end of another. The two ends may lie in different expansions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: Pos,
    pub end: Pos,
}

impl Span {
    /// The span of something that the compiler made up.
    pub const NONE: Span = Span { start: Pos(0), end: Pos(0) };

    pub const fn new(start: Pos, end: Pos) -> Self {
        Self { start, end }
    }

    /// From the start of `self` to the end of `last`.
    pub const fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    /// The empty span just before this one, where a fix can insert text.
    pub const fn before(self) -> Span {
        Span { start: self.start, end: self.start }
    }

    /// The empty span just after this one.
    pub const fn after(self) -> Span {
        Span { start: self.end, end: self.end }
    }

    pub fn is_none(self) -> bool {
        self == Self::NONE
    }
}
