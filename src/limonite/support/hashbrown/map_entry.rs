//! A place in a map that has been searched for once.

use alloc::alloc::Global;
use core::alloc::Allocator;
use core::mem;

use crate::table::Table;

pub enum RustcEntry<'a, K, V, A: Allocator = Global> {
    Occupied(RustcOccupiedEntry<'a, K, V, A>),
    Vacant(RustcVacantEntry<'a, K, V, A>),
}

/// Invariant: `slot` is full.
pub struct RustcOccupiedEntry<'a, K, V, A: Allocator = Global> {
    pub(crate) table: &'a mut Table<(K, V), A>,
    pub(crate) slot: usize,
}

/// Invariant: the table has room for one more element.
pub struct RustcVacantEntry<'a, K, V, A: Allocator = Global> {
    pub(crate) table: &'a mut Table<(K, V), A>,
    pub(crate) hash: u64,
    pub(crate) key: K,
}

impl<'a, K, V, A: Allocator> RustcOccupiedEntry<'a, K, V, A> {
    #[inline]
    pub fn key(&self) -> &K {
        unsafe { &(*self.table.pair(self.slot)).0 }
    }

    #[inline]
    pub fn get(&self) -> &V {
        unsafe { &(*self.table.pair(self.slot)).1 }
    }

    #[inline]
    pub fn get_mut(&mut self) -> &mut V {
        unsafe { &mut (*self.table.pair(self.slot)).1 }
    }

    #[inline]
    pub fn into_mut(self) -> &'a mut V {
        unsafe { &mut (*self.table.pair(self.slot)).1 }
    }

    #[inline]
    pub fn insert(&mut self, value: V) -> V {
        mem::replace(self.get_mut(), value)
    }

    #[inline]
    pub fn remove(self) -> V {
        self.remove_entry().1
    }

    #[inline]
    pub fn remove_entry(self) -> (K, V) {
        unsafe { self.table.remove(self.slot) }
    }
}

impl<'a, K, V, A: Allocator> RustcVacantEntry<'a, K, V, A> {
    #[inline]
    pub fn key(&self) -> &K {
        &self.key
    }

    #[inline]
    pub fn into_key(self) -> K {
        self.key
    }

    #[inline]
    pub fn insert(self, value: V) -> &'a mut V {
        unsafe {
            let slot = self.table.insert(self.hash, self.key, value);
            &mut (*self.table.pair(slot)).1
        }
    }

    #[inline]
    pub fn insert_entry(self, value: V) -> RustcOccupiedEntry<'a, K, V, A> {
        let slot = unsafe { self.table.insert(self.hash, self.key, value) };
        RustcOccupiedEntry { table: self.table, slot }
    }
}
