//! The set: a map whose values are `()`. std's own `HashSet` documents what each method promises.

use alloc::alloc::Global;
use core::alloc::Allocator;
use core::borrow::Borrow;
use core::hash::{BuildHasher, Hash};
use core::marker::PhantomData;
use core::{fmt, mem};

use crate::TryReserveError;
use crate::hash_map::{self as map, HashMap, RustcEntry};

pub struct HashSet<T, S, A: Allocator = Global> {
    map: HashMap<T, (), S, A>,
}

impl<T, S> HashSet<T, S> {
    #[inline]
    #[rustc_const_stable_indirect]
    pub const fn with_hasher(hasher: S) -> Self {
        HashSet { map: HashMap::with_hasher(hasher) }
    }

    #[inline]
    pub fn with_capacity_and_hasher(capacity: usize, hasher: S) -> Self {
        HashSet { map: HashMap::with_capacity_and_hasher(capacity, hasher) }
    }
}

impl<T, S, A: Allocator> HashSet<T, S, A> {
    #[inline]
    pub const fn with_hasher_in(hasher: S, allocator: A) -> Self {
        HashSet { map: HashMap::with_hasher_in(hasher, allocator) }
    }

    #[inline]
    pub fn with_capacity_and_hasher_in(capacity: usize, hasher: S, allocator: A) -> Self {
        HashSet { map: HashMap::with_capacity_and_hasher_in(capacity, hasher, allocator) }
    }

    #[inline]
    pub fn hasher(&self) -> &S {
        self.map.hasher()
    }

    #[inline]
    pub fn capacity(&self) -> usize {
        self.map.capacity()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.map.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.map.is_empty()
    }

    #[inline]
    pub fn iter(&self) -> Iter<'_, T> {
        Iter(self.map.iter())
    }

    #[inline]
    pub fn drain(&mut self) -> Drain<'_, T, A> {
        Drain(self.map.drain())
    }

    #[inline]
    pub fn extract_if<F>(&mut self, chooses: F) -> ExtractIf<'_, T, F, A> {
        ExtractIf(self.map.extract_if(chooses))
    }

    #[inline]
    pub fn retain<F: FnMut(&T) -> bool>(&mut self, mut keeps: F) {
        self.map.retain(|value, _| keeps(value));
    }

    #[inline]
    pub fn clear(&mut self) {
        self.map.clear();
    }
}

impl<T: Eq + Hash, S: BuildHasher, A: Allocator> HashSet<T, S, A> {
    #[inline]
    pub fn reserve(&mut self, additional: usize) {
        self.map.reserve(additional);
    }

    #[inline]
    pub fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        self.map.try_reserve(additional)
    }

    #[inline]
    pub fn shrink_to_fit(&mut self) {
        self.map.shrink_to_fit();
    }

    #[inline]
    pub fn shrink_to(&mut self, capacity: usize) {
        self.map.shrink_to(capacity);
    }

    #[inline]
    pub fn contains<Q: Eq + Hash + ?Sized>(&self, value: &Q) -> bool
    where
        T: Borrow<Q>,
    {
        self.map.slot_of(value).is_some()
    }

    #[inline]
    pub fn get<Q: Eq + Hash + ?Sized>(&self, value: &Q) -> Option<&T>
    where
        T: Borrow<Q>,
    {
        Some(self.map.get_key_value(value)?.0)
    }

    #[inline]
    pub fn get_or_insert(&mut self, value: T) -> &T {
        let slot = match self.map.rustc_entry(value) {
            RustcEntry::Occupied(entry) => entry.slot,
            RustcEntry::Vacant(entry) => entry.insert_entry(()).slot,
        };
        unsafe { &(*self.map.table.pair(slot)).0 }
    }

    #[inline]
    pub fn get_or_insert_with<Q, F>(&mut self, value: &Q, make: F) -> &T
    where
        T: Borrow<Q>,
        Q: Eq + Hash + ?Sized,
        F: FnOnce(&Q) -> T,
    {
        if let Some(slot) = self.map.slot_of(value) {
            return unsafe { &(*self.map.table.pair(slot)).0 };
        }
        let made = make(value);
        assert!(*value == *made.borrow(), "new value is not equivalent");
        self.get_or_insert(made)
    }

    #[inline]
    pub fn entry(&mut self, value: T) -> Entry<'_, T, S, A> {
        match self.map.rustc_entry(value) {
            RustcEntry::Occupied(entry) => Entry::Occupied(OccupiedEntry(entry, PhantomData)),
            RustcEntry::Vacant(entry) => Entry::Vacant(VacantEntry(entry, PhantomData)),
        }
    }

    #[inline]
    pub fn insert(&mut self, value: T) -> bool {
        self.map.insert(value, ()).is_none()
    }

    #[inline]
    pub fn replace(&mut self, value: T) -> Option<T> {
        let hash = self.map.hasher().hash_one(&value);
        self.map.reserve(1);
        let table = &mut self.map.table;
        if let Some(slot) = table.find(hash, &value) {
            return Some(mem::replace(unsafe { &mut (*table.pair(slot)).0 }, value));
        }
        unsafe { table.insert(hash, value, ()) };
        None
    }

    #[inline]
    pub fn remove<Q: Eq + Hash + ?Sized>(&mut self, value: &Q) -> bool
    where
        T: Borrow<Q>,
    {
        self.map.remove(value).is_some()
    }

    #[inline]
    pub fn take<Q: Eq + Hash + ?Sized>(&mut self, value: &Q) -> Option<T>
    where
        T: Borrow<Q>,
    {
        Some(self.map.remove_entry(value)?.0)
    }
}

impl<T: Clone, S: Clone, A: Allocator + Clone> Clone for HashSet<T, S, A> {
    #[inline]
    fn clone(&self) -> Self {
        HashSet { map: self.map.clone() }
    }
}

impl<T, S, A: Allocator> IntoIterator for HashSet<T, S, A> {
    type Item = T;
    type IntoIter = IntoIter<T, A>;

    #[inline]
    fn into_iter(self) -> IntoIter<T, A> {
        IntoIter(self.map.into_iter())
    }
}

impl<T: Eq + Hash, S: BuildHasher, A: Allocator> Extend<T> for HashSet<T, S, A> {
    #[inline]
    fn extend<I: IntoIterator<Item = T>>(&mut self, values: I) {
        let values = values.into_iter();
        self.map.expect_keys(values.size_hint().0);
        values.for_each(move |value| {
            self.map.insert(value, ());
        });
    }

    #[inline]
    fn extend_reserve(&mut self, additional: usize) {
        self.map.expect_keys(additional);
    }
}

pub struct Iter<'a, T>(map::Iter<'a, T, ()>);

impl<T> Clone for Iter<'_, T> {
    #[inline]
    fn clone(&self) -> Self {
        Iter(self.0.clone())
    }
}

impl<T> Default for Iter<'_, T> {
    #[inline]
    fn default() -> Self {
        Iter(map::Iter::default())
    }
}

impl<'a, T> Iterator for Iter<'a, T> {
    type Item = &'a T;

    #[inline]
    fn next(&mut self) -> Option<&'a T> {
        let Some((value, _)) = self.0.next() else { return None };
        Some(value)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<T> ExactSizeIterator for Iter<'_, T> {}

pub struct IntoIter<T, A: Allocator = Global>(map::IntoIter<T, (), A>);

impl<T> Default for IntoIter<T> {
    #[inline]
    fn default() -> Self {
        IntoIter(map::IntoIter::default())
    }
}

impl<T, A: Allocator> Iterator for IntoIter<T, A> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        let Some((value, _)) = self.0.next() else { return None };
        Some(value)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<T, A: Allocator> ExactSizeIterator for IntoIter<T, A> {}

impl<T: fmt::Debug, A: Allocator> fmt::Debug for IntoIter<T, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(Iter(self.0.rustc_iter())).finish()
    }
}

pub struct Drain<'a, T, A: Allocator = Global>(map::Drain<'a, T, (), A>);

impl<T, A: Allocator> Iterator for Drain<'_, T, A> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        let Some((value, _)) = self.0.next() else { return None };
        Some(value)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<T, A: Allocator> ExactSizeIterator for Drain<'_, T, A> {}

impl<T: fmt::Debug, A: Allocator> fmt::Debug for Drain<'_, T, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(Iter(self.0.rustc_iter())).finish()
    }
}

pub struct ExtractIf<'a, T, F, A: Allocator = Global>(map::ExtractIf<'a, T, (), F, A>);

impl<T, F: FnMut(&T) -> bool, A: Allocator> Iterator for ExtractIf<'_, T, F, A> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        Some(self.0.extract(|chooses, value, _| chooses(value))?.0)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.0.cursor.left))
    }
}

pub enum Entry<'a, T, S, A: Allocator = Global> {
    Occupied(OccupiedEntry<'a, T, S, A>),
    Vacant(VacantEntry<'a, T, S, A>),
}

pub struct OccupiedEntry<'a, T, S, A: Allocator = Global>(
    map::RustcOccupiedEntry<'a, T, (), A>,
    PhantomData<&'a mut S>,
);

pub struct VacantEntry<'a, T, S, A: Allocator = Global>(
    map::RustcVacantEntry<'a, T, (), A>,
    PhantomData<&'a mut S>,
);

impl<T, S, A: Allocator> OccupiedEntry<'_, T, S, A> {
    #[inline]
    pub fn get(&self) -> &T {
        self.0.key()
    }

    #[inline]
    pub fn remove(self) -> T {
        self.0.remove_entry().0
    }
}

impl<'a, T, S, A: Allocator> VacantEntry<'a, T, S, A> {
    #[inline]
    pub fn get(&self) -> &T {
        self.0.key()
    }

    #[inline]
    pub fn into_value(self) -> T {
        self.0.into_key()
    }

    #[inline]
    pub fn insert(self) -> OccupiedEntry<'a, T, S, A> {
        OccupiedEntry(self.0.insert_entry(()), PhantomData)
    }
}
