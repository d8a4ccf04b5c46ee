//! The run-time's own memory. Small blocks come from free lists, which need no lock.

use core::alloc::{GlobalAlloc, Layout};

use crate::{Global, c, stand_ins::heap};

const STEP: usize = 16;
const LARGEST: usize = 1024;
const CHUNK: usize = 1 << 16;

static FREE_LISTS: Global<[usize; LARGEST / STEP + 1]> = Global::new([0; _]);

#[inline(always)]
fn free_list(size: usize) -> &'static mut usize {
    unsafe { FREE_LISTS.as_mut().get_unchecked_mut(size.div_ceil(STEP)) }
}

/// 0 if there is no memory left. `size` is not 0.
#[inline(always)]
pub fn take(size: usize) -> usize {
    if size > LARGEST {
        return c::malloc(size);
    }
    let block = *free_list(size);
    if block == 0 {
        return refill(size);
    }
    *free_list(size) = unsafe { *(block as *const usize) };
    block
}

#[inline(always)]
pub fn take_zeroed(size: usize) -> usize {
    if size > LARGEST {
        return c::calloc(size, 1);
    }
    let block = take(size);
    if block != 0 {
        unsafe { (block as *mut u8).write_bytes(0, size) };
    }
    block
}

#[inline(always)]
pub fn give_back(block: usize, size: usize) {
    if size > LARGEST {
        return heap::really_free(block);
    }
    unsafe { *(block as *mut usize) = *free_list(size) };
    *free_list(size) = block;
}

#[cold]
fn refill(size: usize) -> usize {
    let (size, chunk) = (size.next_multiple_of(STEP), c::malloc(CHUNK));
    if chunk != 0 {
        for index in (1..CHUNK / size).rev() {
            give_back(chunk + index * size, size);
        }
    }
    chunk
}

struct Pool;

unsafe impl GlobalAlloc for Pool {
    #[inline(always)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        take(layout.size()) as *mut u8
    }

    #[inline(always)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        give_back(block as usize, layout.size());
    }
}

#[global_allocator]
static POOL: Pool = Pool;
