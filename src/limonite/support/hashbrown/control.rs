//! The part of a table that knows nothing of its elements' type.
//!
//! One allocation holds the elements, last first, and then the control bytes. Those are followed by
//! a copy of their first group, so that a group can be loaded at any slot.
//!
//! Invariant: the number of slots is a power of two, and at least one is always `EMPTY`, so every
//! search ends.

use alloc::alloc::handle_alloc_error;
use core::alloc::{Allocator, Layout};
use core::ptr::NonNull;

use crate::TryReserveError;
use crate::group::{DELETED, EMPTY, Group, Matches, WIDTH, is_full, tag};

/// What a table with no allocation searches. It is never written to.
const NO_SLOTS: &[u8; WIDTH] = &[EMPTY; WIDTH];

pub(crate) struct Control {
    pub(crate) ctrl: NonNull<u8>,
    /// The number of slots less one; zero without an allocation.
    pub(crate) bucket_mask: usize,
    /// How many more `EMPTY` slots may be filled.
    pub(crate) room: usize,
    pub(crate) items: usize,
}

// Each owner of a `Control` or `Cursor` has a `PhantomData` that speaks for the elements.
unsafe impl Send for Control {}
unsafe impl Sync for Control {}
unsafe impl Send for Cursor {}
unsafe impl Sync for Cursor {}

impl Control {
    pub(crate) const NEW: Control = Control {
        ctrl: unsafe { NonNull::new_unchecked(NO_SLOTS as *const [u8; WIDTH] as *mut u8) },
        bucket_mask: 0,
        room: 0,
        items: 0,
    };

    /// An empty table that holds at least `capacity` elements.
    pub(crate) fn allocate<A: Allocator>(
        element: Layout,
        capacity: usize,
        allocator: &A,
    ) -> Result<Control, TryReserveError> {
        if capacity == 0 {
            return Ok(Control::NEW);
        }
        let Some((slots, layout)) = plan(element, capacity) else {
            return Err(TryReserveError::CapacityOverflow);
        };
        let Ok(block) = allocator.allocate(layout) else {
            return Err(TryReserveError::AllocError { layout });
        };
        let bytes = unsafe { block.cast::<u8>().add(layout.size() - slots - WIDTH) };
        let mut control = Control { ctrl: bytes, bucket_mask: slots - 1, room: 0, items: 0 };
        control.reset();
        Ok(control)
    }

    /// # Safety
    /// The arguments must be those that it was allocated with, and it must not be used again.
    #[inline]
    pub(crate) unsafe fn free<A: Allocator>(&self, element: Layout, allocator: &A) {
        if self.bucket_mask != 0 {
            let align = block_align(element);
            let offset = (element.size() * (self.bucket_mask + 1) + align - 1) & !(align - 1);
            unsafe {
                let size = offset + self.byte_count();
                let layout = Layout::from_size_align_unchecked(size, align);
                allocator.deallocate(self.ctrl.sub(offset), layout);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn byte_count(&self) -> usize {
        self.bucket_mask + 1 + WIDTH
    }

    /// The capacity when no slot is `DELETED`: seven eighths of the slots.
    #[inline]
    pub(crate) fn full_capacity(&self) -> usize {
        if self.bucket_mask < 8 { self.bucket_mask } else { (self.bucket_mask + 1) / 8 * 7 }
    }

    /// The capacity to rebuild with. A table that is mostly `DELETED` slots keeps its size.
    pub(crate) fn grown_capacity(&self, additional: usize) -> Option<usize> {
        let (needed, capacity) = (self.items.checked_add(additional)?, self.full_capacity());
        Some(if needed <= capacity / 2 { capacity } else { needed.max(capacity + 1) })
    }

    /// Forgets every element.
    #[inline]
    pub(crate) fn reset(&mut self) {
        if self.bucket_mask != 0 {
            unsafe { self.ctrl.write_bytes(EMPTY, self.byte_count()) };
        }
        self.items = 0;
        self.room = self.full_capacity();
    }

    #[inline(always)]
    pub(crate) fn probe(&self, hash: u64) -> Probe {
        Probe { position: hash as usize & self.bucket_mask, stride: 0 }
    }

    #[inline(always)]
    pub(crate) fn group(&self, position: usize) -> Group {
        unsafe { Group::load(self.ctrl.as_ptr().add(position & self.bucket_mask)) }
    }

    #[inline(always)]
    fn byte(&self, slot: usize) -> u8 {
        unsafe { *self.ctrl.as_ptr().add(slot & self.bucket_mask) }
    }

    #[inline(always)]
    unsafe fn set_byte(&mut self, slot: usize, byte: u8) {
        // Past one group, that is `slot` itself.
        let copy = (slot.wrapping_sub(WIDTH) & self.bucket_mask) + WIDTH;
        unsafe {
            *self.ctrl.as_ptr().add(slot) = byte;
            *self.ctrl.as_ptr().add(copy) = byte;
        }
    }

    /// Marks the first vacant slot on the way of `hash` as full, and returns it.
    ///
    /// # Safety
    /// `room` must not be zero, and the caller must write the slot's element.
    #[inline]
    pub(crate) unsafe fn claim(&mut self, hash: u64) -> usize {
        let mut probe = self.probe(hash);
        let mut slot = loop {
            let vacant = self.group(probe.position).vacant();
            if vacant.any() {
                break (probe.position + vacant.first()) & self.bucket_mask;
            }
            probe.advance(self.bucket_mask);
        };
        if is_full(self.byte(slot)) {
            // A table smaller than a group has `EMPTY` bytes that stand for no slot.
            slot = self.group(0).vacant().first();
        }
        self.room -= (self.byte(slot) == EMPTY) as usize;
        self.items += 1;
        unsafe { self.set_byte(slot, tag(hash)) };
        slot
    }

    /// # Safety
    /// `slot` must be full.
    #[inline]
    pub(crate) unsafe fn release(&mut self, slot: usize) {
        let before = self.group(slot.wrapping_sub(WIDTH)).matching(EMPTY).after_last();
        let after = self.group(slot).matching(EMPTY).first();
        // A search goes past a slot only when a whole group around it has no `EMPTY` byte.
        let byte = if before + after >= WIDTH { DELETED } else { EMPTY };
        self.room += (byte == EMPTY) as usize;
        self.items -= 1;
        unsafe { self.set_byte(slot, byte) };
    }

    #[inline]
    pub(crate) fn cursor(&self) -> Cursor {
        Cursor { bytes: self.ctrl, base: 0, pending: self.group(0).full(), left: self.items }
    }
}

/// The groups that a hash visits. Strides that grow by one group reach each exactly once.
pub(crate) struct Probe {
    pub(crate) position: usize,
    stride: usize,
}

impl Probe {
    #[inline(always)]
    pub(crate) fn advance(&mut self, mask: usize) {
        self.stride += WIDTH;
        self.position = (self.position + self.stride) & mask;
    }
}

/// Visits the full slots in order. The slots that it has given out may be released meanwhile.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    pub(crate) bytes: NonNull<u8>,
    base: usize,
    pending: Matches,
    pub(crate) left: usize,
}

impl Cursor {
    /// # Safety
    /// The table must still be where it was.
    #[inline]
    pub(crate) unsafe fn next(&mut self) -> Option<usize> {
        if self.left == 0 {
            return None;
        }
        while !self.pending.any() {
            self.base += WIDTH;
            self.pending = unsafe { Group::load(self.bytes.as_ptr().add(self.base)) }.full();
        }
        self.left -= 1;
        Some(self.base + self.pending.take_first())
    }
}

#[inline(always)]
fn block_align(element: Layout) -> usize {
    if element.align() > WIDTH { element.align() } else { WIDTH }
}

/// The number of slots and the allocation for `capacity` elements, unless a size overflows.
pub(crate) fn plan(element: Layout, capacity: usize) -> Option<(usize, Layout)> {
    // Tiny elements get the slots that the padding before the control bytes would waste.
    let slots = match (capacity, element.size()) {
        (..=3, 4..) => 4,
        (..=7, 2..) => 8,
        (..=14, _) => 16,
        _ => (capacity.checked_mul(8)? / 7).next_power_of_two(),
    };
    let align = block_align(element);
    let offset = element.size().checked_mul(slots)?.checked_next_multiple_of(align)?;
    let layout = Layout::from_size_align(offset.checked_add(slots + WIDTH)?, align).ok()?;
    Some((slots, layout))
}

#[cold]
pub(crate) fn fail(error: TryReserveError) -> ! {
    match error {
        TryReserveError::CapacityOverflow => panic!("Hash table capacity overflow"),
        TryReserveError::AllocError { layout } => handle_alloc_error(layout),
    }
}
