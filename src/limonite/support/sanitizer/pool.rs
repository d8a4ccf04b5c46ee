//! The run-time's own memory. Small blocks come from free lists, which need no lock.

use alloc::boxed::Box;
use core::alloc::{GlobalAlloc, Layout};
use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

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
    let next = unsafe { *(block as *const usize) };
    *free_list(size) = next;
    unsafe { _mm_prefetch::<_MM_HINT_T0>(next as _) };
    block
}

/// For what the run-time cannot do without.
#[inline(always)]
pub fn take_record(size: usize) -> usize {
    match take(size) {
        0 => alloc::alloc::handle_alloc_error(Layout::new::<usize>()),
        block => block,
    }
}

#[inline(always)]
pub fn take_zeroed(size: usize) -> usize {
    if size > LARGEST {
        return c::calloc(size, 1);
    }
    let block = take(size);
    match size.next_multiple_of(STEP) {
        _ if block == 0 => {}
        16 => zero_ends::<16>(block, 16),
        size @ ..=64 => zero_ends::<32>(block, size),
        size @ ..=128 => zero_ends::<64>(block, size),
        size => unsafe { (block as *mut u8).write_bytes(0, size) },
    }
    block
}

/// The usual sizes need no call.
#[inline(always)]
fn zero_ends<const SIZE: usize>(block: usize, size: usize) {
    for start in [block, block + size - SIZE] {
        unsafe { *(start as *mut [u8; SIZE]) = [0; SIZE] };
    }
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

/// As `get_or_insert_default`, with no call if it is there.
#[inline(always)]
pub fn boxed<T: Default>(place: &mut Option<Box<T>>) -> &mut T {
    match place {
        Some(value) => value,
        None => place.get_or_insert_default(),
    }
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
