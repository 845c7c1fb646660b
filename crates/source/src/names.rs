//! Interned identifiers.

use std::hash::{BuildHasher, Hasher};
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::Arena;

crate::handle! {
    /// A string in [`Names`]. Equal strings have equal handles.
    pub struct Name;
}

/// The strings of one compilation, stored end to end.
#[derive(Clone, Debug, Default)]
pub struct Names {
    text: String,
    ranges: Arena<Name, (u32, u32)>,
    table: HashTable<Name>,
}

#[inline]
fn hash(text: &str) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    hasher.write(text.as_bytes());
    hasher.finish()
}

impl Names {
    pub fn with_capacity(names: usize) -> Self {
        Self {
            text: String::with_capacity(names * 8),
            ranges: Arena::with_capacity(names),
            table: HashTable::with_capacity(names),
        }
    }

    #[inline]
    pub fn intern(&mut self, string: &str) -> Name {
        let code = hash(string);
        self.table.find(code, |&name| self.holds(name, string)).copied().unwrap_or_else(|| self.insert(string, code))
    }

    #[inline(never)]
    fn insert(&mut self, string: &str, code: u64) -> Name {
        let start = self.text.len() as u32;
        self.text.push_str(string);
        let name = self.ranges.push((start, self.text.len() as u32));
        let Self { text, ranges, table } = self;
        table.insert_unique(code, name, |&other| hash(&text[ranges[other].0 as usize..ranges[other].1 as usize]));
        name
    }

    /// The handle of `string`, if it has been interned.
    pub fn get(&self, string: &str) -> Option<Name> {
        self.table.find(hash(string), |&name| self.holds(name, string)).copied()
    }

    pub fn len(&self) -> usize {
        self.ranges.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    #[inline]
    fn holds(&self, name: Name, string: &str) -> bool {
        let (start, end) = self.ranges[name];
        &self.text.as_bytes()[start as usize..end as usize] == string.as_bytes()
    }
}

impl Index<Name> for Names {
    type Output = str;

    #[inline]
    fn index(&self, name: Name) -> &str {
        let (start, end) = self.ranges[name];
        &self.text[start as usize..end as usize]
    }
}
