//! Atomic accesses and fences, and the order that they give to threads.
//!
//! Invariant: a load sees the newest store, since one thread runs at a time.

use crate::access::{Pointer, read_only};
use crate::blocks::Block;
use crate::marks::{self, POINTER_SIZE, Shadow};
use crate::races::{self, Clock, Event, IS_WATCHING};
use crate::range_map::{EVERYWHERE, RangeMap};
use crate::{Global, outside, threads, undefined};

/// What a thread acquires by reading a location's value.
pub type Location = Clock;

// In the order of the library's `AtomicOrdering`.
const RELAXED: usize = 0;
const RELEASE: usize = 1;
const ACQUIRE: usize = 2;
const SEQUENTIAL: usize = 4;

// What an operation does, as bits.
const LOADS: usize = 1;
const STORES: usize = 2;

static LAST_FENCE: Global<Clock> = Global::new(Clock::new());

fn acquires(ordering: usize) -> bool {
    ordering >= ACQUIRE
}

fn releases(ordering: usize) -> bool {
    ordering == RELEASE || ordering > ACQUIRE
}

/// Comes before an operation that may do all of `effects`. Gives the provenance of what is there.
#[unsafe(no_mangle)]
extern "C" fn __limonite_before_atomic(
    tag: Shadow,
    at: usize,
    size: usize,
    effects: usize,
    ordering: usize,
) -> Shadow {
    threads::tick();
    if at % size != 0 {
        undefined!("an atomic access is not aligned to {size} bytes").raise();
    }
    let reached = Pointer::new(tag, at).reach_alone(0, size, 1, effects == STORES);
    if reached.block.is_read_only && effects != LOADS {
        read_only(reached.block);
    } else if reached.block.is_read_only && (ordering != RELAXED || size > POINTER_SIZE) {
        undefined!("an atomic load from read-only memory must be small and relaxed").raise();
    }
    if effects & LOADS != 0 {
        reached.require_initialised(size);
    }
    if size == POINTER_SIZE { marks::provenance(reached.marks) } else { marks::PLAIN as Shadow }
}

/// Comes after one that has done `effects`.
#[unsafe(no_mangle)]
extern "C" fn __limonite_after_atomic(
    tag: Shadow,
    at: usize,
    size: usize,
    effects: usize,
    ordering: usize,
    stored: Shadow,
) {
    let (pointer, writing) = (Pointer::new(tag, at), effects & STORES != 0);
    if writing {
        pointer.reach_alone(0, size, 1, true).write(0, size, stored);
    }
    if IS_WATCHING.get() {
        let block = pointer.locate(size as isize, "an access").unwrap_or(Block::nowhere());
        synchronise(block, at, size, effects, ordering);
    }
}

fn synchronise(mut block: Block, at: usize, size: usize, effects: usize, ordering: usize) {
    let (thread, this) = (threads::current(), block);
    // Unchecked code may use such a location too.
    let is_shared = block.usable == 0 || block.is_shared;
    let locations = block.extra().atomics.get_or_insert(RangeMap::new(Clock::new()));
    let mut published = Clock::new();
    if effects & LOADS != 0 {
        let clock =
            if acquires(ordering) { &mut thread.clocks.now } else { &mut thread.clocks.pending };
        clock.join(locations.at(at).0);
        if is_shared {
            clock.join(outside::CLOCK.as_mut());
        }
    }
    let event = if effects & STORES != 0 { Event::AtomicWrite } else { Event::AtomicRead };
    races::access(this, at, at + size, event);
    if effects & STORES != 0 {
        if effects & LOADS != 0 {
            published.join(locations.at(at).0); // it continues a release sequence
        }
        if releases(ordering) {
            races::release(&mut published)
        } else {
            published.join(&thread.clocks.fenced)
        }
        if is_shared {
            outside::CLOCK.as_mut().join(&published);
        } else {
            locations.set(EVERYWHERE, at, at + size, published);
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_fence(ordering: usize) {
    if !IS_WATCHING.get() {
        return;
    }
    let clocks = &mut threads::current().clocks;
    if acquires(ordering) {
        clocks.now.join(&clocks.pending);
    }
    if ordering == SEQUENTIAL {
        clocks.now.join(LAST_FENCE.as_mut());
        LAST_FENCE.as_mut().join(&clocks.now);
    }
    if releases(ordering) {
        let mut fenced = Clock::new();
        races::release(&mut fenced);
        threads::current().clocks.fenced = fenced;
    }
}
