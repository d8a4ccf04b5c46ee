//! A table of key-value pairs, which its caller hashes.
//!
//! Invariant: the table owns the elements of its first `items` full slots. Lowering that is how
//! elements are moved out, and how a panic midway through a rebuild or clone drops each just once.

use core::alloc::{Allocator, Layout};
use core::borrow::Borrow;
use core::hash::{BuildHasher, Hash};
use core::marker::PhantomData;
use core::mem;
use core::ptr::NonNull;

use crate::TryReserveError;
use crate::control::{Control, Cursor, fail, plan};
use crate::group::{EMPTY, tag};

pub(crate) struct Table<T, A: Allocator> {
    pub(crate) table: Control,
    allocator: A,
    elements: PhantomData<T>,
}

/// # Safety
/// `slot` must be one of the table whose control bytes are `bytes`.
#[inline(always)]
pub(crate) unsafe fn element<T>(bytes: NonNull<u8>, slot: usize) -> *mut T {
    unsafe { (bytes.as_ptr() as *mut T).sub(slot + 1) }
}

/// # Safety
/// The caller must own the elements that `cursor` has yet to visit.
#[inline]
pub(crate) unsafe fn drop_remaining<T>(cursor: &mut Cursor) {
    if const { mem::needs_drop::<T>() } {
        while let Some(slot) = unsafe { cursor.next() } {
            unsafe { core::ptr::drop_in_place(element::<T>(cursor.bytes, slot)) };
        }
    }
}

impl<K, V, A: Allocator> Table<(K, V), A> {
    const ELEMENT: Layout = Layout::new::<(K, V)>();

    #[inline]
    #[rustc_const_stable_indirect]
    pub(crate) const fn new(allocator: A) -> Self {
        Table { table: Control::NEW, allocator, elements: PhantomData }
    }

    #[inline]
    pub(crate) fn with_capacity(capacity: usize, allocator: A) -> Self {
        match Control::allocate(Self::ELEMENT, capacity, &allocator) {
            Ok(table) => Table { table, allocator, elements: PhantomData },
            Err(error) => fail(error),
        }
    }

    /// # Safety
    /// `slot` must be one of this table.
    #[inline(always)]
    pub(crate) unsafe fn pair(&self, slot: usize) -> *mut (K, V) {
        unsafe { element(self.table.ctrl, slot) }
    }

    /// The slot that holds `key`.
    #[inline]
    pub(crate) fn find<Q: Eq + ?Sized>(&self, hash: u64, key: &Q) -> Option<usize>
    where
        K: Borrow<Q>,
    {
        let control = &self.table;
        let mut probe = control.probe(hash);
        loop {
            let group = control.group(probe.position);
            let mut candidates = group.matching(tag(hash));
            while candidates.any() {
                let slot = (probe.position + candidates.take_first()) & control.bucket_mask;
                if *key == *unsafe { &(*self.pair(slot)).0 }.borrow() {
                    return Some(slot);
                }
            }
            if group.matching(EMPTY).any() {
                return None;
            }
            probe.advance(control.bucket_mask);
        }
    }

    /// # Safety
    /// Room for one more element must have been reserved.
    #[inline]
    pub(crate) unsafe fn insert(&mut self, hash: u64, key: K, value: V) -> usize {
        unsafe {
            let slot = self.table.claim(hash);
            self.pair(slot).write((key, value));
            slot
        }
    }

    /// # Safety
    /// `slot` must be full.
    #[inline]
    pub(crate) unsafe fn remove(&mut self, slot: usize) -> (K, V) {
        unsafe {
            self.table.release(slot);
            self.pair(slot).read()
        }
    }
}

impl<K: Hash, V, A: Allocator> Table<(K, V), A> {
    #[inline]
    pub(crate) fn reserve<S: BuildHasher>(&mut self, additional: usize, hasher: &S) {
        if additional > self.table.room {
            if let Err(error) = self.grow(additional, hasher) {
                fail(error);
            }
        }
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn grow<S: BuildHasher>(
        &mut self,
        additional: usize,
        hasher: &S,
    ) -> Result<(), TryReserveError> {
        match self.table.grown_capacity(additional) {
            Some(capacity) => self.rebuild(capacity, hasher),
            None => Err(TryReserveError::CapacityOverflow),
        }
    }

    pub(crate) fn shrink_to<S: BuildHasher>(&mut self, capacity: usize, hasher: &S) {
        let capacity = capacity.max(self.table.items);
        let Some((slots, _)) = plan(Self::ELEMENT, capacity) else { return };
        if capacity == 0 || slots <= self.table.bucket_mask {
            if let Err(error) = self.rebuild(capacity, hasher) {
                fail(error);
            }
        }
    }

    /// Moves the elements to a new allocation. If hashing panics, they stay in the old one.
    fn rebuild<S: BuildHasher>(
        &mut self,
        capacity: usize,
        hasher: &S,
    ) -> Result<(), TryReserveError> {
        let control = match Control::allocate(Self::ELEMENT, capacity, &self.allocator) {
            Ok(control) => control,
            Err(error) => return Err(error),
        };
        let mut spare = Spare { control, element: Self::ELEMENT, allocator: &self.allocator };
        let mut cursor = self.table.cursor();
        unsafe {
            while let Some(slot) = cursor.next() {
                let from = element::<(K, V)>(cursor.bytes, slot);
                let new_slot = spare.control.claim(hasher.hash_one(&(*from).0));
                from.copy_to_nonoverlapping(element(spare.control.ctrl, new_slot), 1);
            }
        }
        mem::swap(&mut self.table, &mut spare.control);
        Ok(())
    }
}

impl<K: Clone, V: Clone, A: Allocator + Clone> Clone for Table<(K, V), A> {
    fn clone(&self) -> Self {
        let source = &self.table;
        let mut copy = Self::with_capacity(source.full_capacity(), self.allocator.clone());
        if source.bucket_mask == 0 {
            return copy;
        }
        let mut cursor = source.cursor();
        unsafe {
            source.ctrl.copy_to_nonoverlapping(copy.table.ctrl, source.byte_count());
            while let Some(slot) = cursor.next() {
                let (key, value) = &*self.pair(slot);
                copy.pair(slot).write((key.clone(), value.clone()));
                copy.table.items += 1;
            }
        }
        copy.table.room = source.room;
        copy
    }
}

unsafe impl<#[may_dangle] T, A: Allocator> Drop for Table<T, A> {
    #[inline]
    fn drop(&mut self) {
        unsafe {
            drop_remaining::<T>(&mut self.table.cursor());
            self.table.free(Layout::new::<T>(), &self.allocator);
        }
    }
}

/// An allocation that is freed without dropping what is in it.
struct Spare<'a, A: Allocator> {
    control: Control,
    element: Layout,
    allocator: &'a A,
}

impl<A: Allocator> Drop for Spare<'_, A> {
    #[inline]
    fn drop(&mut self) {
        unsafe { self.control.free(self.element, self.allocator) };
    }
}
