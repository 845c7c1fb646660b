//! Variables, and the rule that keeps a program from depending on an order of evaluation that GLSL leaves open.
//!
//! Of two operands with no order between them, neither may write a variable that the other reads or writes.

use std::ops::BitOr;

use super::Generator;
use crate::types::Type;

/// A set of writable variables, one to a bit. Locals may share a bit, which only forbids more.
pub(super) type Variables = u64;

pub(super) const GLOBAL_BITS: usize = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Effects {
    reads: Variables,
    writes: Variables,
}

impl Effects {
    pub(super) fn reading(reads: Variables) -> Self {
        Self { reads, writes: 0 }
    }

    pub(super) fn of_globals(self) -> Self {
        let globals = (1 << GLOBAL_BITS) - 1;
        Self { reads: self.reads & globals, writes: self.writes & globals }
    }

    pub(super) fn conflict_with(self, other: Self) -> bool {
        self.writes & (other.reads | other.writes) | self.reads & other.writes != 0
    }
}

impl BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { reads: self.reads | other.reads, writes: self.writes | other.writes }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    ReadOnly,
    /// Counts from zero to below this number.
    Counter(u8),
    Local,
    Private,
    /// In a storage buffer or shared memory.
    Memory,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
    Atomic,
}

#[derive(Clone)]
pub(super) struct Variable {
    pub(super) name: String,
    pub(super) ty: Type,
    pub(super) kind: Kind,
    /// Empty if no expression writes it.
    pub(super) bit: Variables,
}

impl Variable {
    pub(super) fn declaration(&self) -> String {
        format!("{} {}", self.ty, self.name)
    }

    fn effects(&self, access: Access) -> Effects {
        Effects { reads: self.bit, writes: if access == Access::Read { 0 } else { self.bit } }
    }

    fn allows(&self, access: Access) -> bool {
        match access {
            Access::Read => true,
            Access::Write => self.bit != 0,
            Access::Atomic => self.kind == Kind::Memory,
        }
    }
}

impl Generator {
    /// A variable that is not yet in scope.
    pub(super) fn variable(&mut self, prefix: &str, ty: Type, kind: Kind) -> Variable {
        let bit = match kind {
            Kind::ReadOnly | Kind::Counter(_) => 0,
            Kind::Local => 1 << (GLOBAL_BITS + self.names % (Variables::BITS as usize - GLOBAL_BITS)),
            Kind::Private | Kind::Memory => 1 << (self.names % GLOBAL_BITS),
        };
        Variable { name: self.name(prefix), ty, kind, bit }
    }

    /// Chooses a variable that holds a `wanted` and that may be accessed here, and records the access.
    pub(super) fn holder(&mut self, wanted: &Type, access: Access) -> Option<Variable> {
        let fits =
            |it: &&Variable| it.allows(access) && !it.effects(access).conflict_with(self.rivals) && it.ty.holds(wanted);
        let holders: Vec<_> = self.scope.iter().filter(fits).collect();
        // The later of two, so that what was just computed tends to be used.
        let at = self.random.choice(0..holders.len()).max(self.random.choice(0..holders.len()))?;
        self.effects = self.effects | holders[at].effects(access);
        Some(holders[at].clone())
    }

    /// Writes an operand that has no order against those whose effects are in `siblings`, and adds its own.
    pub(super) fn beside<T>(&mut self, siblings: &mut Effects, write: impl FnOnce(&mut Self) -> T) -> T {
        let (rivals, before) = (self.rivals, std::mem::take(&mut self.effects));
        self.rivals = rivals | *siblings;
        let operand = write(self);
        *siblings = *siblings | self.effects;
        (self.rivals, self.effects) = (rivals, before | self.effects);
        operand
    }
}
