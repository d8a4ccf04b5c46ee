//! A hash table whose keys are two words. Nothing is ever removed.

use alloc::{vec, vec::Vec};
use core::mem;

pub type Key = (usize, usize);

pub struct Table<V> {
    slots: Vec<Option<(Key, V)>>,
    count: usize,
}

impl<V: Copy> Table<V> {
    pub const fn new() -> Self {
        Table { slots: Vec::new(), count: 0 }
    }

    /// Where the key is, or would go.
    #[inline(always)]
    fn position(&self, key: Key) -> usize {
        let mut at = (key.0 ^ key.1.rotate_left(17)).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
        loop {
            at &= self.slots.len() - 1;
            match self.slots[at] {
                Some((other, _)) if other != key => at += 1,
                _ => return at,
            }
        }
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<V> {
        if self.count == 0 { None } else { self.slots[self.position(key)].map(|entry| entry.1) }
    }

    pub fn insert(&mut self, key: Key, value: V) {
        self.count += 1;
        if self.count * 2 > self.slots.len() {
            let larger = vec![None; (self.slots.len() * 2).max(64)];
            for entry in mem::replace(&mut self.slots, larger).into_iter().flatten() {
                let at = self.position(entry.0);
                self.slots[at] = Some(entry);
            }
        }
        let at = self.position(key);
        self.slots[at] = Some((key, value));
    }
}
