//! The two allocators.
//!
//! Invariant: a block that unchecked code may still point to is kept for a while after it is freed,
//! so that its address goes on meaning that block.

use alloc::collections::VecDeque;
use core::sync::atomic::{AtomicUsize, Ordering::*};

use super::{NULL, argument, returning};
use crate::access::Pointer;
use crate::blocks::{Block, Kind};
use crate::marks::{self, PLAIN, POINTER_SIZE};
use crate::outside::{self, LOCK};
use crate::{Global, c, undefined};

const MALLOC_ALIGN: usize = 16;
const QUARANTINE_BYTES: usize = 32 << 20;
const LEAST_WEIGHT: usize = 512; // of a block in quarantine, for its records
const RTLD_NEXT: isize = -1;

static QUARANTINE: Global<VecDeque<Block>> = Global::new(VecDeque::new());
static QUARANTINED_BYTES: Global<usize> = Global::new(0);
/// The first of the blocks that unchecked code has freed. Each holds the address of the next.
static FREED_OUTSIDE: AtomicUsize = AtomicUsize::new(0);

/// The C library's own function, which the program's definition of that name hides.
struct Hidden(&'static core::ffi::CStr, AtomicUsize);

impl Hidden {
    /// 0 while it is being looked for, since `dlsym` may call `free`.
    fn address(&self) -> usize {
        #[thread_local]
        static IS_LOOKING: core::cell::Cell<bool> = core::cell::Cell::new(false);
        if self.1.load(Relaxed) == 0 && !IS_LOOKING.replace(true) {
            // In a library that is loaded late, the C library is not after it but before.
            let found = [0, RTLD_NEXT].map(|library| unsafe { c::dlsym(library, self.0.as_ptr()) });
            self.1.store(if IS_INTERPOSED != 0 { found[1] } else { found[0] }, Relaxed);
            IS_LOOKING.set(false);
        }
        self.1.load(Relaxed)
    }
}

unsafe extern "C" {
    /// Whether the whole process has our `free`, as it does if the checked code is the executable.
    #[link_name = "__limonite_is_executable"]
    safe static IS_INTERPOSED: usize;
}

static FREE: Hidden = Hidden(c"free", AtomicUsize::new(0));
static REALLOC: Hidden = Hidden(c"realloc", AtomicUsize::new(0));

pub fn really_free(address: usize) {
    if let Some(free) =
        unsafe { core::mem::transmute::<_, Option<extern "C" fn(usize)>>(FREE.address()) }
    {
        c::keeping_errno(|| free(address));
    }
}

fn really_realloc(address: usize, size: usize) -> usize {
    let realloc: extern "C" fn(usize, usize) -> usize =
        unsafe { core::mem::transmute(REALLOC.address()) };
    realloc(address, size)
}

fn allocate(size: usize, align: usize, kind: Kind, is_zeroed: bool) -> Pointer {
    if kind == Kind::Heap && (size == 0 || size > isize::MAX as usize || !align.is_power_of_two()) {
        undefined!("an allocation is asked for of size {size} and alignment {align}").raise();
    }
    let mut address = 0;
    if align <= MALLOC_ALIGN {
        // Some allocators align a small block only as much as its size.
        address =
            if is_zeroed { c::calloc(size.max(align), 1) } else { c::malloc(size.max(align)) };
    } else if unsafe { c::posix_memalign(&mut address, align, size) } == 0 && is_zeroed {
        unsafe { (address as *mut u8).write_bytes(0, size) };
    }
    if address == 0 {
        return NULL;
    }
    let block = Block::new(address, size, align, kind);
    if is_zeroed && !block.marks.is_null() {
        marks::fill(block.marks, size, PLAIN);
    }
    Pointer::new(block.root.shadow(), address)
}

/// The block that a pointer may free, or `None` if it is unchecked code's.
fn to_free(pointer: Pointer, kind: Kind, layout: Option<(usize, usize)>) -> Option<Block> {
    let Some(block) = pointer.block(pointer.address) else {
        if pointer.may_be_foreign() {
            return None;
        }
        undefined!("a pointer without provenance is freed").raise();
    };
    let own_layout = (block.size, 1 << block.align_bits);
    let fault = match layout {
        _ if !block.is_live => undefined!("memory is freed twice"),
        _ if pointer.address != block.base => {
            undefined!("a pointer is freed that is not the start of its memory")
        }
        _ if kind != block.kind => {
            undefined!("{} memory is freed as {} memory", block.kind.name(), kind.name())
        }
        Some((size, align)) if (size, align) != own_layout => undefined!(
            "memory of size {} and alignment {} is freed with size {size} and alignment {align}",
            own_layout.0,
            own_layout.1
        ),
        _ => return Some(block),
    };
    fault.about(block).raise()
}

fn free(pointer: Pointer, kind: Kind, layout: Option<(usize, usize)>) {
    match to_free(pointer, kind, layout) {
        Some(block) => {
            block.retire(pointer.shadow);
            release(block);
        }
        None => really_free(pointer.address),
    }
}

fn release(block: Block) {
    if !block.is_visible {
        return really_free(block.base);
    }
    let (waiting, total) = (QUARANTINE.as_mut(), QUARANTINED_BYTES.as_mut());
    waiting.push_back(block);
    *total += block.size.max(LEAST_WEIGHT);
    while *total > QUARANTINE_BYTES
        && let Some(oldest) = waiting.pop_front()
    {
        *total -= oldest.size.max(LEAST_WEIGHT);
        outside::hide(oldest);
        really_free(oldest.base);
    }
}

/// The memory always moves, so that a pointer to the old is always caught.
fn reallocate(old: Pointer, kind: Kind, layout: Option<(usize, usize)>, size: usize) -> Pointer {
    let Some(block) = to_free(old, kind, layout) else {
        return Pointer::new(marks::FOREIGN as _, really_realloc(old.address, size));
    };
    let new = allocate(size, 1 << block.align_bits, kind, false);
    if new.address != 0 {
        let kept = size.min(block.size);
        if kept != 0 {
            new.reach(0, kept, 1, true).write_marks(block.marks, kept, block.has_pointers);
        }
        unsafe { (new.address as *mut u8).copy_from_nonoverlapping(old.address as _, kept) };
        free(old, kind, layout);
    }
    new
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c___rust_alloc(size: usize, align: usize) -> usize {
    returning(allocate(size, align, Kind::Heap, false))
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c___rust_alloc_zeroed(size: usize, align: usize) -> usize {
    returning(allocate(size, align, Kind::Heap, true))
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c___rust_dealloc(address: usize, size: usize, align: usize) {
    free(argument(0, address), Kind::Heap, Some((size, align)));
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c___rust_realloc(
    address: usize,
    size: usize,
    align: usize,
    wanted: usize,
) -> usize {
    returning(reallocate(argument(0, address), Kind::Heap, Some((size, align)), wanted))
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_malloc(size: usize) -> usize {
    returning(allocate(size, MALLOC_ALIGN, Kind::CHeap, false))
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_calloc(count: usize, size: usize) -> usize {
    returning(allocate(count.saturating_mul(size), MALLOC_ALIGN, Kind::CHeap, true))
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_posix_memalign(result: usize, align: usize, size: usize) -> i32 {
    let target = argument(0, result);
    if !align.is_power_of_two() || align < POINTER_SIZE {
        return c::EINVAL;
    }
    let new = allocate(size, align, Kind::CHeap, false);
    if new.address == 0 {
        return c::ENOMEM;
    }
    target.reach(0, POINTER_SIZE, POINTER_SIZE, true).write(0, POINTER_SIZE, new.shadow);
    unsafe { *(result as *mut usize) = new.address };
    0
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_realloc(address: usize, size: usize) -> usize {
    match address {
        0 => __limonite_c_malloc(size),
        _ => returning(reallocate(argument(0, address), Kind::CHeap, None, size)),
    }
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_free(address: usize) {
    if address != 0 {
        free(argument(0, address), Kind::CHeap, None);
    }
}

// What unchecked code calls in place of `free` and `realloc`. Its thread does not have the turn.

/// Under the lock.
fn shared_block(address: usize) -> Option<Block> {
    outside::search(address).filter(|block| block.base == address && block.kind.is_heap())
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_outside_free(address: usize) {
    let is_ours = LOCK.with(|| {
        let Some(mut block) = shared_block(address) else { return false };
        if block.is_live && !core::mem::replace(&mut block.is_freed_outside, true) {
            unsafe { *(address as *mut usize) = FREED_OUTSIDE.swap(address, Relaxed) };
        }
        true
    });
    if !is_ours {
        really_free(address);
    }
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_outside_realloc(address: usize, size: usize) -> usize {
    let Some(old_size) = LOCK.with(|| shared_block(address).map(|block| block.size)) else {
        return really_realloc(address, size);
    };
    let new = c::malloc(size);
    if new != 0 {
        unsafe { (new as *mut u8).copy_from_nonoverlapping(address as _, size.min(old_size)) };
        __limonite_outside_free(address);
    }
    new
}

#[inline(always)]
pub fn settle_foreign_frees() {
    if FREED_OUTSIDE.load(Relaxed) == 0 {
        return;
    }
    let mut address = LOCK.with(|| FREED_OUTSIDE.swap(0, Relaxed));
    while let Some(mut block) = shared_block(address) {
        address = unsafe { *(address as *const usize) };
        if block.is_live {
            block.is_shared = true;
            block.kill();
            release(block);
        }
    }
}
