//! The map's iterators. Each is a cursor, and whatever keeps the table alive beneath it.

use alloc::alloc::Global;
use core::alloc::Allocator;
use core::marker::PhantomData;
use core::mem;

use crate::control::{Control, Cursor};
use crate::table::{Table, drop_remaining, element};

pub struct Iter<'a, K, V> {
    cursor: Cursor,
    elements: PhantomData<(&'a K, &'a V)>,
}

impl<K, V> Iter<'_, K, V> {
    #[inline]
    pub(crate) fn new(cursor: Cursor) -> Self {
        Iter { cursor, elements: PhantomData }
    }
}

impl<K, V> Clone for Iter<'_, K, V> {
    #[inline]
    fn clone(&self) -> Self {
        Iter::new(self.cursor)
    }
}

impl<K, V> Default for Iter<'_, K, V> {
    #[inline]
    fn default() -> Self {
        Iter::new(Control::NEW.cursor())
    }
}

impl<'a, K, V> Iterator for Iter<'a, K, V> {
    type Item = (&'a K, &'a V);

    #[inline]
    fn next(&mut self) -> Option<(&'a K, &'a V)> {
        let Some(slot) = (unsafe { self.cursor.next() }) else { return None };
        let (key, value) = unsafe { &*element::<(K, V)>(self.cursor.bytes, slot) };
        Some((key, value))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.cursor.left, Some(self.cursor.left))
    }
}

impl<K, V> ExactSizeIterator for Iter<'_, K, V> {}

pub struct IterMut<'a, K, V> {
    cursor: Cursor,
    elements: PhantomData<(&'a K, &'a mut V)>,
}

// The whole map is borrowed uniquely, so its keys need not be `Sync`.
unsafe impl<K: Send, V: Send> Send for IterMut<'_, K, V> {}

impl<K, V> IterMut<'_, K, V> {
    #[inline]
    pub(crate) fn new(cursor: Cursor) -> Self {
        IterMut { cursor, elements: PhantomData }
    }

    /// What is left, by reference.
    #[inline]
    pub fn rustc_iter(&self) -> Iter<'_, K, V> {
        Iter::new(self.cursor)
    }
}

impl<K, V> Default for IterMut<'_, K, V> {
    #[inline]
    fn default() -> Self {
        IterMut::new(Control::NEW.cursor())
    }
}

impl<'a, K, V> Iterator for IterMut<'a, K, V> {
    type Item = (&'a K, &'a mut V);

    #[inline]
    fn next(&mut self) -> Option<(&'a K, &'a mut V)> {
        let Some(slot) = (unsafe { self.cursor.next() }) else { return None };
        let (key, value) = unsafe { &mut *element::<(K, V)>(self.cursor.bytes, slot) };
        Some((key, value))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.cursor.left, Some(self.cursor.left))
    }
}

impl<K, V> ExactSizeIterator for IterMut<'_, K, V> {}

pub struct IntoIter<K, V, A: Allocator = Global> {
    cursor: Cursor,
    /// Owns the memory, but none of the elements.
    _table: Table<(K, V), A>,
}

impl<K, V, A: Allocator> IntoIter<K, V, A> {
    #[inline]
    pub(crate) fn new(mut table: Table<(K, V), A>) -> Self {
        let cursor = table.table.cursor();
        table.table.items = 0;
        IntoIter { cursor, _table: table }
    }

    /// What is left, by reference.
    #[inline]
    pub fn rustc_iter(&self) -> Iter<'_, K, V> {
        Iter::new(self.cursor)
    }
}

impl<K, V> Default for IntoIter<K, V> {
    #[inline]
    fn default() -> Self {
        IntoIter::new(Table::new(Global))
    }
}

impl<K, V, A: Allocator> Iterator for IntoIter<K, V, A> {
    type Item = (K, V);

    #[inline]
    fn next(&mut self) -> Option<(K, V)> {
        unsafe { take_next(&mut self.cursor) }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.cursor.left, Some(self.cursor.left))
    }
}

impl<K, V, A: Allocator> ExactSizeIterator for IntoIter<K, V, A> {}

unsafe impl<#[may_dangle] K, #[may_dangle] V, A: Allocator> Drop for IntoIter<K, V, A> {
    #[inline]
    fn drop(&mut self) {
        unsafe { drop_remaining::<(K, V)>(&mut self.cursor) };
    }
}

/// Takes the table's memory away until it is dropped, so that leaking it leaves an empty map.
pub struct Drain<'a, K, V, A: Allocator = Global> {
    cursor: Cursor,
    taken: Control,
    home: &'a mut Control,
    elements: PhantomData<(K, V, A)>,
}

impl<'a, K, V, A: Allocator> Drain<'a, K, V, A> {
    #[inline]
    pub(crate) fn new(table: &'a mut Table<(K, V), A>) -> Self {
        let home = &mut table.table;
        let taken = mem::replace(home, Control::NEW);
        Drain { cursor: taken.cursor(), taken, home, elements: PhantomData }
    }

    /// What is left, by reference.
    #[inline]
    pub fn rustc_iter(&self) -> Iter<'_, K, V> {
        Iter::new(self.cursor)
    }
}

impl<K, V, A: Allocator> Iterator for Drain<'_, K, V, A> {
    type Item = (K, V);

    #[inline]
    fn next(&mut self) -> Option<(K, V)> {
        unsafe { take_next(&mut self.cursor) }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.cursor.left, Some(self.cursor.left))
    }
}

impl<K, V, A: Allocator> ExactSizeIterator for Drain<'_, K, V, A> {}

impl<K, V, A: Allocator> Drop for Drain<'_, K, V, A> {
    #[inline]
    fn drop(&mut self) {
        unsafe { drop_remaining::<(K, V)>(&mut self.cursor) };
        self.taken.reset();
        mem::swap(self.home, &mut self.taken);
    }
}

pub struct ExtractIf<'a, K, V, F, A: Allocator = Global> {
    table: &'a mut Table<(K, V), A>,
    pub(crate) cursor: Cursor,
    chooses: F,
}

impl<'a, K, V, F, A: Allocator> ExtractIf<'a, K, V, F, A> {
    #[inline]
    pub(crate) fn new(table: &'a mut Table<(K, V), A>, chooses: F) -> Self {
        ExtractIf { cursor: table.table.cursor(), table, chooses }
    }

    /// `ask` calls the predicate, which takes other arguments in a set than in a map.
    #[inline]
    pub(crate) fn extract(&mut self, ask: impl Fn(&mut F, &K, &mut V) -> bool) -> Option<(K, V)> {
        unsafe {
            while let Some(slot) = self.cursor.next() {
                let (key, value) = &mut *self.table.pair(slot);
                if ask(&mut self.chooses, key, value) {
                    return Some(self.table.remove(slot));
                }
            }
        }
        None
    }
}

impl<K, V, F: FnMut(&K, &mut V) -> bool, A: Allocator> Iterator for ExtractIf<'_, K, V, F, A> {
    type Item = (K, V);

    #[inline]
    fn next(&mut self) -> Option<(K, V)> {
        self.extract(|chooses, key, value| chooses(key, value))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.cursor.left))
    }
}

/// # Safety
/// The caller must own the elements that `cursor` has yet to visit.
#[inline]
unsafe fn take_next<T>(cursor: &mut Cursor) -> Option<T> {
    let Some(slot) = (unsafe { cursor.next() }) else { return None };
    Some(unsafe { element::<T>(cursor.bytes, slot).read() })
}
