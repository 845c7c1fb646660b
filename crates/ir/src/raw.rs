//! SPIR-V that the shader spelt out by number. It is written as it is, and only the validator judges it.

use rustc_hash::FxHashMap;
use seedance_source::{Arena, Name};

use crate::{Constant, Type};

seedance_source::handle! {
    pub struct RawId;
}

/// An instruction, a type, a decoration or an execution mode, according to what refers to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Raw {
    /// The extended instruction set that `number` belongs to.
    pub set: Option<Name>,
    pub number: u32,
    pub operands: Vec<RawOperand>,
    /// The one before it, among the decorations of one thing or among the modes.
    pub previous: Option<RawId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RawOperand {
    Word(u32),
    String(Name),
    Constant(Constant),
    Type(Type),
    /// The next argument of the instruction.
    Argument,
}

#[derive(Clone, Debug, Default)]
pub struct RawSpirv {
    /// These are declared whether or not anything uses them.
    pub extensions: Vec<Name>,
    pub capabilities: Vec<u32>,
    pub last_mode: Option<RawId>,
    entries: Arena<RawId, Raw>,
    interned: FxHashMap<Raw, RawId>,
}

impl RawSpirv {
    pub fn intern(&mut self, raw: Raw) -> RawId {
        *self.interned.entry(raw).or_insert_with_key(|raw| self.entries.push(raw.clone()))
    }

    pub fn entries(&self) -> impl Iterator<Item = &Raw> {
        self.entries.values()
    }

    /// `last` and those before it.
    pub fn chain(&self, last: Option<RawId>) -> impl Iterator<Item = &Raw> {
        std::iter::successors(last.map(|id| &self[id]), |raw| raw.previous.map(|id| &self[id]))
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.extensions.is_empty() && self.capabilities.is_empty()
    }
}

impl std::ops::Index<RawId> for RawSpirv {
    type Output = Raw;

    fn index(&self, id: RawId) -> &Raw {
        &self.entries[id]
    }
}
