//! The map. std's own `HashMap` documents what each method promises.

use alloc::alloc::Global;
use core::alloc::Allocator;
use core::borrow::Borrow;
use core::hash::{BuildHasher, Hash};
use core::mem;

use crate::TryReserveError;
pub use crate::map_entry::{RustcEntry, RustcOccupiedEntry, RustcVacantEntry};
pub use crate::map_iter::{Drain, ExtractIf, IntoIter, Iter, IterMut};
use crate::table::Table;

pub struct HashMap<K, V, S, A: Allocator = Global> {
    pub(crate) table: Table<(K, V), A>,
    hasher: S,
}

impl<K, V, S> HashMap<K, V, S> {
    #[inline]
    #[rustc_const_stable_indirect]
    pub const fn with_hasher(hasher: S) -> Self {
        HashMap { table: Table::new(Global), hasher }
    }

    #[inline]
    pub fn with_capacity_and_hasher(capacity: usize, hasher: S) -> Self {
        HashMap { table: Table::with_capacity(capacity, Global), hasher }
    }
}

impl<K, V, S, A: Allocator> HashMap<K, V, S, A> {
    #[inline]
    pub const fn with_hasher_in(hasher: S, allocator: A) -> Self {
        HashMap { table: Table::new(allocator), hasher }
    }

    #[inline]
    pub fn with_capacity_and_hasher_in(capacity: usize, hasher: S, allocator: A) -> Self {
        HashMap { table: Table::with_capacity(capacity, allocator), hasher }
    }

    #[inline]
    pub fn hasher(&self) -> &S {
        &self.hasher
    }

    #[inline]
    pub fn capacity(&self) -> usize {
        self.table.table.items + self.table.table.room
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.table.table.items
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.table.table.items == 0
    }

    #[inline]
    pub fn iter(&self) -> Iter<'_, K, V> {
        Iter::new(self.table.table.cursor())
    }

    #[inline]
    pub fn iter_mut(&mut self) -> IterMut<'_, K, V> {
        IterMut::new(self.table.table.cursor())
    }

    #[inline]
    pub fn drain(&mut self) -> Drain<'_, K, V, A> {
        Drain::new(&mut self.table)
    }

    #[inline]
    pub fn extract_if<F>(&mut self, chooses: F) -> ExtractIf<'_, K, V, F, A> {
        ExtractIf::new(&mut self.table, chooses)
    }

    pub fn retain<F: FnMut(&K, &mut V) -> bool>(&mut self, mut keeps: F) {
        let mut cursor = self.table.table.cursor();
        unsafe {
            while let Some(slot) = cursor.next() {
                let (key, value) = &mut *self.table.pair(slot);
                if !keeps(key, value) {
                    self.table.remove(slot);
                }
            }
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        if !self.is_empty() {
            self.drain();
        }
    }
}

impl<K: Eq + Hash, V, S: BuildHasher, A: Allocator> HashMap<K, V, S, A> {
    #[inline]
    pub fn reserve(&mut self, additional: usize) {
        self.table.reserve(additional, &self.hasher);
    }

    #[inline]
    pub fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        if additional <= self.table.table.room {
            return Ok(());
        }
        self.table.grow(additional, &self.hasher)
    }

    #[inline]
    pub fn shrink_to_fit(&mut self) {
        self.table.shrink_to(0, &self.hasher);
    }

    #[inline]
    pub fn shrink_to(&mut self, capacity: usize) {
        self.table.shrink_to(capacity, &self.hasher);
    }

    #[inline]
    pub fn rustc_entry(&mut self, key: K) -> RustcEntry<'_, K, V, A> {
        let hash = self.hasher.hash_one(&key);
        let table = &mut self.table;
        if let Some(slot) = table.find(hash, &key) {
            return RustcEntry::Occupied(RustcOccupiedEntry { table, slot });
        }
        table.reserve(1, &self.hasher);
        RustcEntry::Vacant(RustcVacantEntry { table, hash, key })
    }

    #[inline]
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        let hash = self.hasher.hash_one(&key);
        self.table.reserve(1, &self.hasher);
        if let Some(slot) = self.table.find(hash, &key) {
            return Some(mem::replace(unsafe { &mut (*self.table.pair(slot)).1 }, value));
        }
        unsafe { self.table.insert(hash, key, value) };
        None
    }

    #[inline]
    pub(crate) fn slot_of<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<usize>
    where
        K: Borrow<Q>,
    {
        if self.table.table.items == 0 {
            return None;
        }
        self.table.find(self.hasher.hash_one(key), key)
    }

    #[inline]
    pub fn contains_key<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.slot_of(key).is_some()
    }

    #[inline]
    pub fn get<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        let Some(slot) = self.slot_of(key) else { return None };
        Some(unsafe { &(*self.table.pair(slot)).1 })
    }

    #[inline]
    pub fn get_mut<Q: Eq + Hash + ?Sized>(&mut self, key: &Q) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        let Some(slot) = self.slot_of(key) else { return None };
        Some(unsafe { &mut (*self.table.pair(slot)).1 })
    }

    #[inline]
    pub fn get_key_value<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<(&K, &V)>
    where
        K: Borrow<Q>,
    {
        let Some(slot) = self.slot_of(key) else { return None };
        let (key, value) = unsafe { &*self.table.pair(slot) };
        Some((key, value))
    }

    #[track_caller]
    pub fn get_disjoint_mut<Q: Eq + Hash + ?Sized, const N: usize>(
        &mut self,
        keys: [&Q; N],
    ) -> [Option<&mut V>; N]
    where
        K: Borrow<Q>,
    {
        let slots = keys.map(|key| self.slot_of(key));
        for (index, slot) in slots.iter().enumerate() {
            assert!(slot.is_none() || !slots[..index].contains(slot), "duplicate keys found");
        }
        unsafe { self.values_at(slots) }
    }

    /// # Safety
    /// No two of `keys` may find the same entry.
    pub unsafe fn get_disjoint_unchecked_mut<Q: Eq + Hash + ?Sized, const N: usize>(
        &mut self,
        keys: [&Q; N],
    ) -> [Option<&mut V>; N]
    where
        K: Borrow<Q>,
    {
        let slots = keys.map(|key| self.slot_of(key));
        unsafe { self.values_at(slots) }
    }

    unsafe fn values_at<const N: usize>(
        &mut self,
        slots: [Option<usize>; N],
    ) -> [Option<&mut V>; N] {
        slots.map(|slot| Some(unsafe { &mut (*self.table.pair(slot?)).1 }))
    }

    #[inline]
    pub fn remove<Q: Eq + Hash + ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        let Some(slot) = self.slot_of(key) else { return None };
        Some(unsafe { self.table.remove(slot) }.1)
    }

    #[inline]
    pub fn remove_entry<Q: Eq + Hash + ?Sized>(&mut self, key: &Q) -> Option<(K, V)>
    where
        K: Borrow<Q>,
    {
        let Some(slot) = self.slot_of(key) else { return None };
        Some(unsafe { self.table.remove(slot) })
    }

    /// Makes room for `count` keys, of which half are taken to be in a map that has any.
    #[inline]
    pub(crate) fn expect_keys(&mut self, count: usize) {
        self.reserve(if self.is_empty() { count } else { count.div_ceil(2) });
    }
}

impl<K: Clone, V: Clone, S: Clone, A: Allocator + Clone> Clone for HashMap<K, V, S, A> {
    #[inline]
    fn clone(&self) -> Self {
        HashMap { table: self.table.clone(), hasher: self.hasher.clone() }
    }
}

impl<K, V, S, A: Allocator> IntoIterator for HashMap<K, V, S, A> {
    type Item = (K, V);
    type IntoIter = IntoIter<K, V, A>;

    #[inline]
    fn into_iter(self) -> IntoIter<K, V, A> {
        IntoIter::new(self.table)
    }
}

impl<K: Eq + Hash, V, S: BuildHasher, A: Allocator> Extend<(K, V)> for HashMap<K, V, S, A> {
    #[inline]
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, pairs: I) {
        let pairs = pairs.into_iter();
        self.expect_keys(pairs.size_hint().0);
        pairs.for_each(move |(key, value)| {
            self.insert(key, value);
        });
    }

    #[inline]
    fn extend_reserve(&mut self, additional: usize) {
        self.expect_keys(additional);
    }
}

impl<'a, K, V, S, A> Extend<(&'a K, &'a V)> for HashMap<K, V, S, A>
where
    K: Eq + Hash + Copy,
    V: Copy,
    S: BuildHasher,
    A: Allocator,
{
    #[inline]
    fn extend<I: IntoIterator<Item = (&'a K, &'a V)>>(&mut self, pairs: I) {
        self.extend(pairs.into_iter().map(|(key, value)| (*key, *value)));
    }
}
