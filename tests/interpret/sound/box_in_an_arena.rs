//@ models: stacked tree
// A box's own allocator may reach all of its arena through the pointer that it is given back.
#![feature(allocator_api)]
use std::alloc::{AllocError, Allocator, Layout};
use std::{cell::UnsafeCell, ptr::NonNull};

struct Arena(UnsafeCell<[u64; 2]>); // a count, and room for one value

unsafe impl Allocator for &Arena {
    fn allocate(&self, layout: Layout) -> Result<NonNull<[u8]>, AllocError> {
        let room = NonNull::new(self.0.get().cast::<u8>().wrapping_add(8)).unwrap();
        Ok(NonNull::slice_from_raw_parts(room, layout.size()))
    }

    unsafe fn deallocate(&self, room: NonNull<u8>, _: Layout) {
        *room.cast::<u64>().as_ptr().sub(1) += 1;
    }
}

fn main() {
    let arena = Arena(UnsafeCell::new([0; 2]));
    drop(Box::new_in(5_u64, &arena));
    let (raw, allocator) = Box::into_raw_with_allocator(Box::new_in(6_u64, &arena));
    drop(unsafe { Box::from_raw_in(raw, allocator) });
    assert_eq!(arena.0.into_inner()[0], 2);
}
