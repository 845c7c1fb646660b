//! Storage addressed by 32-bit handles.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// A typed index into an [`Arena`]. Declare one with [`handle!`](crate::handle).
pub trait Handle: Copy {
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Declares a 32-bit [`Handle`] whose `Option` is 32 bits too.
#[macro_export]
macro_rules! handle {
    ($($(#[$meta:meta])* $vis:vis struct $name:ident;)+) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $vis struct $name(std::num::NonZeroU32);

        impl $crate::Handle for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self(std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }

            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({})", stringify!($name), $crate::Handle::index(*self))
            }
        }
    )+};
}

/// A vector indexed by `H`.
#[derive(Clone, Debug, PartialEq)]
pub struct Arena<H, T> {
    items: Vec<T>,
    handle: PhantomData<H>,
}

impl<H, T> Default for Arena<H, T> {
    fn default() -> Self {
        Self { items: Vec::new(), handle: PhantomData }
    }
}

impl<H: Handle, T> Arena<H, T> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { items: Vec::with_capacity(capacity), handle: PhantomData }
    }

    #[inline]
    pub fn push(&mut self, item: T) -> H {
        self.items.push(item);
        H::from_index(self.items.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Takes back the newest items, whose handles nobody may still hold.
    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    pub fn reserve(&mut self, more: usize) {
        self.items.reserve(more);
    }

    pub fn handles(&self) -> impl DoubleEndedIterator<Item = H> + ExactSizeIterator + use<H, T> {
        (0..self.items.len()).map(H::from_index)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (H, &T)> + ExactSizeIterator {
        self.handles().zip(&self.items)
    }

    pub fn values(&self) -> std::slice::Iter<'_, T> {
        self.items.iter()
    }

    pub fn values_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.items.iter_mut()
    }
}

impl<H: Handle, T> Index<H> for Arena<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, handle: H) -> &T {
        &self.items[handle.index()]
    }
}

impl<H: Handle, T> IndexMut<H> for Arena<H, T> {
    #[inline]
    fn index_mut(&mut self, handle: H) -> &mut T {
        &mut self.items[handle.index()]
    }
}

/// Facts about the items of some [`Arena`]. Every handle starts with the default; writing grows the table.
#[derive(Clone, Debug)]
pub struct SideTable<H, T> {
    items: Vec<T>,
    default: T,
    handle: PhantomData<H>,
}

impl<H, T: Default> Default for SideTable<H, T> {
    fn default() -> Self {
        Self { items: Vec::new(), default: T::default(), handle: PhantomData }
    }
}

impl<H, T: Default + Clone> SideTable<H, T> {
    /// A table that will not need to grow for the first `len` handles.
    pub fn with_len(len: usize) -> Self {
        Self { items: vec![T::default(); len], default: T::default(), handle: PhantomData }
    }

    /// Gives every handle the default again.
    pub fn clear(&mut self) {
        self.items.clear();
    }

    #[cold]
    fn grow_to_hold(&mut self, index: usize) {
        self.items.resize((index + 1).next_power_of_two().max(16), self.default.clone());
    }
}

impl<H: Handle, T> Index<H> for SideTable<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, handle: H) -> &T {
        self.items.get(handle.index()).unwrap_or(&self.default)
    }
}

impl<H: Handle, T: Default + Clone> IndexMut<H> for SideTable<H, T> {
    #[inline]
    fn index_mut(&mut self, handle: H) -> &mut T {
        if handle.index() >= self.items.len() {
            self.grow_to_hold(handle.index());
        }
        &mut self.items[handle.index()]
    }
}

/// A run of items in a [`Pool`].
pub struct List<T> {
    start: u32,
    len: u32,
    item: PhantomData<fn() -> T>,
}

impl<T> List<T> {
    pub const EMPTY: Self = Self { start: 0, len: 0, item: PhantomData };

    pub fn len(self) -> usize {
        self.len as usize
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The first `len` items.
    pub fn prefix(self, len: usize) -> Self {
        Self { len: self.len.min(len as u32), ..self }
    }

    #[inline]
    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T> fmt::Debug for List<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "List({:?})", self.range())
    }
}

/// Many short lists in one allocation.
#[derive(Clone, Debug)]
pub struct Pool<T> {
    items: Vec<T>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { items: Vec::new() }
    }
}

impl<T> Pool<T> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { items: Vec::with_capacity(capacity) }
    }

    /// The number of items in all lists.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    #[inline]
    pub fn add(&mut self, items: impl IntoIterator<Item = T>) -> List<T> {
        let start = self.items.len();
        self.items.extend(items);
        List { start: start as u32, len: (self.items.len() - start) as u32, item: PhantomData }
    }
}

impl<T: Copy> Pool<T> {
    /// Like [`add`](Self::add), and quicker for a list that is usually too short to be worth a call of `memcpy`.
    #[inline]
    pub fn add_few(&mut self, items: &[T]) -> List<T> {
        let start = self.items.len() as u32;
        match *items {
            [] => {}
            [only] => self.items.push(only),
            [first, second] => self.items.extend_from_slice(&[first, second]),
            _ => self.items.extend_from_slice(items),
        }
        List { start, len: items.len() as u32, item: PhantomData }
    }

    /// Adds a short list, and a list of one item after it.
    #[inline(always)]
    pub fn add_followed(&mut self, items: &[T], next: T) -> (List<T>, List<T>) {
        let (start, len) = (self.items.len() as u32, items.len() as u32);
        match *items {
            [only] => self.items.extend_from_slice(&[only, next]),
            [first, second] => self.items.extend_from_slice(&[first, second, next]),
            _ => self.items.extend(items.iter().copied().chain([next])),
        }
        (List { start, len, item: PhantomData }, List { start: start + len, len: 1, item: PhantomData })
    }

    /// `first` followed by `second`. Nothing is copied if they are neighbours.
    pub fn joined(&mut self, first: List<T>, second: List<T>) -> List<T> {
        let len = first.len + second.len;
        if second.is_empty() || first.range().end == second.range().start {
            return List { len, ..first };
        }
        let start = self.items.len() as u32;
        self.items.extend_from_within(first.range());
        self.items.extend_from_within(second.range());
        List { start, len, item: PhantomData }
    }

    /// `list` followed by `more`. It grows in place if it is the newest list, and is copied otherwise.
    pub fn extended(&mut self, list: List<T>, more: impl IntoIterator<Item = T>) -> List<T> {
        let mut start = list.start as usize;
        if list.range().end != self.items.len() {
            start = self.items.len();
            self.items.extend_from_within(list.range());
        }
        self.items.extend(more);
        List { start: start as u32, len: (self.items.len() - start) as u32, item: PhantomData }
    }
}

impl<T> Index<List<T>> for Pool<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        &self.items[list.range()]
    }
}

impl<T> IndexMut<List<T>> for Pool<T> {
    #[inline]
    fn index_mut(&mut self, list: List<T>) -> &mut [T] {
        &mut self.items[list.range()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    crate::handle! { struct Id; }

    #[test]
    fn a_side_table_reads_the_default_until_written() {
        let mut table = SideTable::<Id, u32>::default();
        let far = Id::from_index(1000);
        assert_eq!(table[far], 0);
        table[far] = 7;
        assert_eq!((table[far], table[Id::from_index(999)]), (7, 0));
    }

    #[test]
    fn extending_an_older_list_leaves_its_neighbour_alone() {
        let mut pool = Pool::default();
        let (first, second) = (pool.add([1, 2]), pool.add([3]));
        let longer = pool.extended(first, [9]);
        assert_eq!((&pool[longer], &pool[second]), (&[1, 2, 9][..], &[3][..]));
    }
}
