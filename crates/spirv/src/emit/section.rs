//! Buffers of encoded instructions.

use std::hash::BuildHasher;
use std::ops::{Deref, DerefMut};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use spirv::Op;

use super::limits::Limit;
use super::{Id, Writer};

/// Whoever writes an instruction of unbounded length checks it against [`Limit::WORDS`].
#[derive(Default)]
pub(super) struct Section(Vec<u32>);

fn first_word(op: Op, operands: usize) -> u32 {
    (operands as u32 + 1) << 16 | op as u32
}

impl Section {
    pub(super) fn with_capacity(words: usize) -> Self {
        Self(Vec::with_capacity(words))
    }

    /// With room for that section of a typical shader.
    pub(super) fn roomy() -> Self {
        Self::with_capacity(256)
    }

    /// The operands come in two parts, to spare the caller from joining them.
    #[inline(always)]
    pub(super) fn inst(&mut self, op: Op, operands: &[u32], more: &[u32]) {
        self.0.push(first_word(op, operands.len() + more.len()));
        self.append(operands);
        self.append(more);
    }

    /// `string` holds no NUL.
    pub(super) fn inst_with_string(&mut self, op: Op, before: &[u32], string: &str, after: &[u32]) {
        let (whole, rest) = string.as_bytes().as_chunks();
        self.0.push(first_word(op, before.len() + whole.len() + 1 + after.len()));
        self.append(before);
        self.0.extend(whole.iter().copied().map(u32::from_le_bytes));
        self.0.push(rest.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte)));
        self.append(after);
    }

    #[inline(always)]
    pub(super) fn append(&mut self, words: &[u32]) {
        // Most lists are too short to be worth a call of `memcpy`.
        match *words {
            [] => {}
            [only] => self.0.push(only),
            [first, second] => self.0.extend_from_slice(&[first, second]),
            _ => self.0.extend_from_slice(words),
        }
    }

    pub(super) fn reserve(&mut self, words: usize) {
        self.0.reserve(words);
    }

    /// Moves everything to the end of `other`.
    pub(super) fn move_to(&mut self, other: &mut Section) {
        other.0.append(&mut self.0);
    }

    pub(super) fn into_words(self) -> Vec<u32> {
        self.0
    }
}

impl Deref for Section {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.0
    }
}

impl DerefMut for Section {
    fn deref_mut(&mut self) -> &mut [u32] {
        &mut self.0
    }
}

/// The section of types, constants and globals, with an index of those that are written only once.
pub(super) struct Declarations {
    pub(super) section: Section,
    interned: HashTable<Interned>,
}

struct Interned {
    hash: u64,
    key: Key,
    /// Where its operands start.
    operands: u32,
    id: Id,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    first_word: u32,
    ty: Option<Id>,
    variant: u32,
}

impl Declarations {
    pub(super) fn new(constants: usize) -> Self {
        Self {
            section: Section::with_capacity(256 + 4 * constants),
            interned: HashTable::with_capacity(28 + constants / 8),
        }
    }
}

impl Writer<'_> {
    /// A new type, or with `ty` a new constant or global.
    pub(super) fn declare(&mut self, op: Op, ty: Option<Id>, operands: &[u32]) -> Id {
        self.check(Limit::WORDS, 2 + usize::from(ty.is_some()) + operands.len());
        let id = self.new_id();
        match ty {
            Some(ty) => self.declarations.section.inst(op, &[ty, id], operands),
            None => self.declarations.section.inst(op, &[id], operands),
        }
        id
    }

    /// Like [`declare`](Self::declare), but equal declarations share an id.
    pub(super) fn intern(&mut self, op: Op, ty: Option<Id>, operands: &[u32]) -> Id {
        self.intern_variant(op, ty, operands, 0).0
    }

    /// `variant` tells apart declarations that differ only in their decorations. Also says whether the id is new.
    pub(super) fn intern_variant(&mut self, op: Op, ty: Option<Id>, operands: &[u32], variant: u32) -> (Id, bool) {
        let key = Key { first_word: first_word(op, operands.len()), ty, variant };
        let hash = FxBuildHasher.hash_one((key, operands));
        let Declarations { section, interned } = &self.declarations;
        let same = |other: &Interned| other.key == key && section[other.operands as usize..].starts_with(operands);
        if let Some(found) = interned.find(hash, same) {
            return (found.id, false);
        }
        let id = self.declare(op, ty, operands);
        let entry = Interned { hash, key, operands: (self.declarations.section.len() - operands.len()) as u32, id };
        self.declarations.interned.insert_unique(hash, entry, |other| other.hash);
        (id, true)
    }
}
