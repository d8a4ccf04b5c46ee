//! Where in old blocks there may be tags that were made since the last collection.
//!
//! Invariant: each write of a pointer's marks, or of a tag into a byte's state, is noted here.
//! A block whose flag is set is looked at whole, and a new block starts so.

use alloc::vec::Vec;

use crate::blocks::Block;
use crate::tags::Tag;
use crate::{Global, collect};

/// The marks of a block that is not much larger than the write are all looked at.
const LARGEST_SEARCHED: usize = 128;

/// Some bytes of a block.
#[derive(Clone, Copy)]
pub struct Part {
    pub block: Block,
    pub low: usize,
    pub high: usize,
}

impl Part {
    /// Grows to cover the other, if the two meet.
    fn absorb(&mut self, other: &Part) -> bool {
        let meets = self.block == other.block && other.low <= self.high && self.low <= other.high;
        if meets {
            (self.low, self.high) = (self.low.min(other.low), self.high.max(other.high));
        }
        meets
    }
}

pub struct Changes {
    pub marked: Vec<Block>,
    pub marked_parts: Vec<Part>,
    pub used: Vec<Block>,
    pub used_parts: Vec<Part>,
    pub exposed: Vec<Tag>,
}

impl Changes {
    pub fn clear(&mut self) {
        self.marked.clear();
        self.marked_parts.clear();
        self.used.clear();
        self.used_parts.clear();
        self.exposed.clear();
    }
}

static CHANGES: Global<Changes> = Global::new(Changes {
    marked: Vec::new(),
    marked_parts: Vec::new(),
    used: Vec::new(),
    used_parts: Vec::new(),
    exposed: Vec::new(),
});

/// No two of its `used_parts` overlap.
pub fn since_last_collection() -> &'static mut Changes {
    let changes = CHANGES.as_mut();
    changes.used_parts.sort_unstable_by_key(|part| part.low);
    changes.used_parts.dedup_by(|next, part| part.absorb(next));
    changes
}

/// Gives whether it took a new entry.
fn add(parts: &mut Vec<Part>, part: Part) -> bool {
    let is_new = !parts.last_mut().is_some_and(|last| last.absorb(&part));
    if is_new {
        parts.push(part);
    }
    is_new
}

#[inline(never)]
pub fn note_marks(mut block: Block, low: usize, size: usize) {
    if block.size <= LARGEST_SEARCHED + 4 * size {
        block.has_new_marks = true;
        CHANGES.as_mut().marked.push(block);
    } else if add(&mut CHANGES.as_mut().marked_parts, Part { block, low, high: low + size }) {
        collect::spend(1);
    }
}

#[inline(never)]
pub fn note_states(mut block: Block, low: usize, high: usize) {
    if !block.states.is_large() {
        block.has_new_states = true;
        CHANGES.as_mut().used.push(block);
    } else if add(&mut CHANGES.as_mut().used_parts, Part { block, low, high }) {
        collect::burden(1); // it may have a run more, which only older borrows tell from the rest
    }
}

pub fn note_exposed(tag: Tag) {
    CHANGES.as_mut().exposed.push(tag);
}
