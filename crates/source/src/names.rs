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

/// A short string itself, so that most lookups compare no text, or the hash of a longer one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Key {
    words: [u32; 2],
    len: u32,
}

impl Key {
    const MOST_EXACT_BYTES: usize = 8;

    #[inline(always)]
    fn of(string: &str) -> Self {
        let (bytes, len) = (string.as_bytes(), string.len());
        let words = match (bytes.first_chunk(), bytes.last_chunk()) {
            _ if len > Self::MOST_EXACT_BYTES => {
                let mut hasher = FxBuildHasher.build_hasher();
                hasher.write(bytes);
                [hasher.finish() as u32, (hasher.finish() >> 32) as u32]
            }
            (Some(&first), Some(&last)) => [first, last].map(u32::from_le_bytes),
            _ if len == 0 => [0, 0],
            _ => [u32::from_le_bytes([bytes[0], bytes[len / 2], bytes[len - 1], 0]), 0],
        };
        Self { words, len: len as u32 }
    }

    #[inline]
    fn hash(self) -> u64 {
        mix(u64::from(self.words[0]) << 32 | u64::from(self.words[1] ^ self.len))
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

    #[inline(always)]
    pub fn intern(&mut self, string: &str) -> Name {
        let key = Key::of(string);
        self.find(key, string).unwrap_or_else(|| self.insert(key, string))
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
        }
    }
}
