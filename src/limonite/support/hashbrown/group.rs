//! Control bytes, and searching a group of them at once.
//!
//! A full slot's byte is the top seven bits of its hash. The two other states have the sign bit set.

use core::intrinsics::simd::{simd_bitmask, simd_eq, simd_lt};
use core::mem::transmute;

pub(crate) const WIDTH: usize = 16;

pub(crate) const EMPTY: u8 = 0xFF;
/// Vacant, but a search must go on past it.
pub(crate) const DELETED: u8 = 0x80;

#[inline(always)]
pub(crate) fn tag(hash: u64) -> u8 {
    (hash >> 57) as u8
}

#[inline(always)]
pub(crate) fn is_full(byte: u8) -> bool {
    byte < DELETED
}

#[repr(simd)]
#[derive(Clone, Copy)]
pub(crate) struct Group([i8; 16]);

impl Group {
    /// # Safety
    /// `WIDTH` bytes must be readable at `bytes`.
    #[inline(always)]
    pub(crate) unsafe fn load(bytes: *const u8) -> Group {
        unsafe { transmute(*(bytes as *const [u8; WIDTH])) }
    }

    #[inline(always)]
    pub(crate) fn matching(self, byte: u8) -> Matches {
        unsafe {
            let equal: Group = simd_eq(self, Group([byte as i8; WIDTH]));
            Matches(simd_bitmask(equal))
        }
    }

    #[inline(always)]
    pub(crate) fn vacant(self) -> Matches {
        unsafe {
            let negative: Group = simd_lt(self, Group([0; WIDTH]));
            Matches(simd_bitmask(negative))
        }
    }

    #[inline(always)]
    pub(crate) fn full(self) -> Matches {
        Matches(!self.vacant().0)
    }
}

/// A set of positions in a group.
#[derive(Clone, Copy)]
pub(crate) struct Matches(u16);

impl Matches {
    #[inline(always)]
    pub(crate) fn any(self) -> bool {
        self.0 != 0
    }

    /// The lowest position, or `WIDTH` if there is none.
    #[inline(always)]
    pub(crate) fn first(self) -> usize {
        self.0.trailing_zeros() as usize
    }

    /// How many positions follow the highest.
    #[inline(always)]
    pub(crate) fn after_last(self) -> usize {
        self.0.leading_zeros() as usize
    }

    #[inline(always)]
    pub(crate) fn take_first(&mut self) -> usize {
        let position = self.first();
        self.0 &= self.0.wrapping_sub(1);
        position
    }
}
