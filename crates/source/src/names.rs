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
    table: HashTable<(Key, Name)>,
}

/// A short string itself with its length, so that most lookups compare no text, or the hash of a longer one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, packed(4))]
struct Key(u64);

impl Key {
    const MOST_EXACT_BYTES: usize = 7;

    fn of(string: &str) -> Self {
        let bytes = string.as_bytes();
        if bytes.len() <= Self::MOST_EXACT_BYTES {
            return Self::exact(bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)), bytes.len());
        }
        let mut hasher = FxBuildHasher.build_hasher();
        hasher.write(bytes);
        Self(hasher.finish() | 1 << 63)
    }

    /// For the string in the low `len` bytes of `word`.
    #[inline(always)]
    fn exact(word: u64, len: usize) -> Self {
        Self(word & !(u64::MAX << (8 * len)) | (len as u64) << 56)
    }

    #[inline(always)]
    fn hash(self) -> u64 {
        mix(self.0)
    }
}

/// A hash of one word, in which every bit of it counts at both ends.
#[inline]
pub fn mix(word: u64) -> u64 {
    const GOLDEN_RATIO: u128 = 0x9e37_79b9_7f4a_7c15;
    let product = u128::from(word) * GOLDEN_RATIO;
    product as u64 ^ (product >> 64) as u64
}

impl Names {
    pub fn with_capacity(names: usize) -> Self {
        Self {
            text: String::with_capacity(names * 8),
            ranges: Arena::with_capacity(names),
            table: HashTable::with_capacity(names),
        }
    }

    pub fn intern(&mut self, string: &str) -> Name {
        let key = Key::of(string);
        self.find(key, string).unwrap_or_else(|| self.insert(key, string))
    }

    /// Interns `len` bytes of `text`. With the text that follows at hand, a short string is read in one step.
    #[inline(always)]
    pub fn intern_part(&mut self, text: &str, start: usize, len: usize) -> Name {
        if let (Some(&bytes), ..=Key::MOST_EXACT_BYTES) = (text.as_bytes()[start..].first_chunk(), len) {
            let key = Key::exact(u64::from_le_bytes(bytes), len);
            return match self.table.find(key.hash(), |&(other, _)| other == key) {
                Some(&(_, name)) => name,
                None => self.insert(key, &text[start..start + len]),
            };
        }
        self.intern(&text[start..start + len])
    }

    #[inline(never)]
    fn insert(&mut self, key: Key, string: &str) -> Name {
        let start = self.text.len() as u32;
        self.text.push_str(string);
        let name = self.ranges.push((start, self.text.len() as u32));
        self.table.insert_unique(key.hash(), (key, name), |(other, _)| other.hash());
        name
    }

    /// The handle of `string`, if it has been interned.
    pub fn get(&self, string: &str) -> Option<Name> {
        self.find(Key::of(string), string)
    }

    #[inline(always)]
    fn find(&self, key: Key, string: &str) -> Option<Name> {
        let is_exact = string.len() <= Key::MOST_EXACT_BYTES;
        let found =
            self.table.find(key.hash(), |&(other, name)| other == key && (is_exact || self.holds(name, string)));
        found.map(|&(_, name)| name)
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

#[cfg(test)]
mod tests {
    use super::Names;

    #[test]
    fn strings_that_differ_in_one_byte_or_in_length_have_different_names() {
        let strings =
            (0..20).flat_map(|len| (0..=len).map(move |odd| (0..len).map(move |at| if at == odd { 'b' } else { 'a' })));
        let strings: Vec<String> = strings.map(Iterator::collect).collect();
        let mut names = Names::default();
        let handles: Vec<_> = strings.iter().map(|string| names.intern(string)).collect();
        assert_eq!(names.len(), strings.len());
        for (string, handle) in strings.iter().zip(handles) {
            assert_eq!((names.intern(string), &names[handle]), (handle, string.as_str()));
            assert_eq!(names.intern_part(&format!("({string}) and more"), 1, string.len()), handle);
        }
    }
}
