//! Tags: what a pointer's provenance is. Each names an allocation, and one borrow of it.
//!
//! Invariant: a tag's record stays until `collect` finds that nothing holds the tag. Serial numbers
//! never repeat, and a borrow's is greater than its parent's.

use alloc::{boxed::Box, vec::Vec};
use core::mem::size_of;
use core::ops::{Deref, DerefMut};

use crate::aliasing::{cells::CellMap, endings::Endings};
use crate::blocks::Block;
use crate::marks::{Mark, Shadow};
use crate::range_map::RangeMap;
use crate::records::{Cells, Site};
use crate::report::Fault;
use crate::{Global, c, collect, pool};

const MOST_TAGS: usize = 1 << 29;
const GROWTH: usize = 1 << 12;
const FIRST_TAG: u32 = 2;

#[derive(Clone, Copy, PartialEq)]
pub struct Tag(pub u32);

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Free,
    Root,
    Borrow,
    /// Not a tag, but a record that lives as one does.
    Note,
}

/// What some borrows need.
#[derive(Default)]
pub struct Extra {
    pub members: Endings, // Stacked Borrows: of the raw pointers that stem from it
    rare: Option<Box<Rare>>,
}

/// What very few need.
#[derive(Default)]
pub struct Rare {
    pub own: Endings,                // Stacked Borrows: where a read has ended it
    pub flags: Option<RangeMap<u8>>, // Tree Borrows
    pub listing: Vec<(Tag, u8)>,     // Tree Borrows; see `guesses`
    pub marks: Vec<Mark>,            // see `marks::summary`
}

/// A heap of small values has two for each, so it is kept small.
pub struct Borrow {
    pub block: Block,
    pub low: usize,
    pub high: usize,
    pub serial: u64,
    pub extra: Option<Box<Extra>>,
    cells: Option<&'static Cells>,
    pub ended_at: Site,
    /// Tree Borrows: how many tags after it its protector ended, at least. Stacked Borrows: see
    /// `stamp_chain`.
    pub stamp: u32,
    pub parent: Tag,
    pub jump: Tag, // Tree Borrows: an ancestor that lets a search skip ahead
    pub next_protected: Tag,
    pub protectors: u32,
    pub role: Role,
    pub permission: u8,
    pub in_cells: u8,      // its permission there
    pub flags: u8,         // the aliasing model's own
    pub jump_bits: u8,     // the jump passes 2 to this power of borrows, less 1
    padding: u8,           // after its cells, at least
    pub is_kept: bool,     // by a collection; a free record always is
    pub has_members: bool, // see `collect`
}

const _: () = assert!(size_of::<Borrow>() == 80);

impl Borrow {
    #[inline(always)]
    pub fn extra(&mut self) -> &mut Extra {
        pool::boxed(&mut self.extra)
    }

    #[inline(always)]
    pub fn rare(&self) -> Option<&Rare> {
        self.extra.as_ref()?.rare.as_deref()
    }

    pub fn rare_mut(&mut self) -> &mut Rare {
        self.extra().rare.get_or_insert_default()
    }

    #[inline(always)]
    pub fn cells(&self) -> CellMap {
        CellMap { cells: self.cells, limit: self.high - self.low - self.padding as usize }
    }

    #[inline(always)]
    pub fn set_cells(&mut self, map: CellMap) {
        if map.cells.is_some() {
            let padding = u8::try_from(self.high - self.low - map.limit).unwrap_or(u8::MAX);
            (self.cells, self.padding) = (map.cells, padding);
        }
    }

    #[inline(always)]
    pub fn covers(&self, low: usize, high: usize) -> bool {
        self.low <= low && high <= self.high
    }

    #[inline(always)]
    pub fn overlaps(&self, low: usize, high: usize) -> bool {
        self.low < high && low < self.high
    }

    #[inline(always)]
    pub fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }
}

static RECORDS: Global<*mut Borrow> = Global::new(core::ptr::null_mut());
static COUNT: Global<u32> = Global::new(0);
static CAPACITY: Global<usize> = Global::new(0);
/// The first `MADE` have been made since the last collection, and the rest are free.
static SUPPLY: Global<Vec<Tag>> = Global::new(Vec::new());
static MADE: Global<usize> = Global::new(0);
static SERIAL: Global<u64> = Global::new(0);

impl Tag {
    /// Of a pointer with no provenance, or a foreign one. Its block has no bytes.
    pub const NONE: Tag = Tag(0);

    #[inline(always)]
    pub fn new(block: Block, role: Role, parent: Tag, low: usize, high: usize) -> Tag {
        let made = MADE.get();
        if made == SUPPLY.as_mut().len() {
            grow();
        }
        let tag = unsafe { *SUPPLY.as_mut().get_unchecked(made) };
        MADE.set(made + 1);
        SERIAL.set(SERIAL.get() + 1);
        collect::spend(1);
        tag.write(block, role, parent, low, high);
        tag
    }

    pub fn note() -> Tag {
        Tag::new(Block::nowhere(), Role::Note, Tag::NONE, 0, 0)
    }

    #[inline(always)]
    fn write(self, block: Block, role: Role, parent: Tag, low: usize, high: usize) {
        let record = Borrow {
            block,
            low,
            high,
            serial: SERIAL.get(),
            stamp: 0,
            cells: None,
            ended_at: Site::NONE,
            extra: None,
            parent,
            jump: parent,
            next_protected: Tag::NONE,
            protectors: 0,
            role,
            permission: 0,
            in_cells: 0,
            flags: 0,
            jump_bits: 1,
            padding: 0,
            is_kept: role == Role::Free,
            has_members: false,
        };
        unsafe { RECORDS.get().add(self.0 as usize).write(record) };
    }

    #[inline(always)]
    pub fn of(shadow: Shadow) -> Tag {
        Tag(shadow as u32 >> 3)
    }

    #[inline(always)]
    pub fn shadow(self) -> Shadow {
        (self.0 as Shadow) << 3
    }

    #[inline(always)]
    fn free(mut self) {
        if self.role == Role::Root {
            self.block.forget();
        }
        if self.extra.is_some() {
            self.extra = None;
        }
        (self.role, self.is_kept) = (Role::Free, true);
    }
}

impl Deref for Tag {
    type Target = Borrow;

    #[inline(always)]
    fn deref(&self) -> &Borrow {
        unsafe { &*RECORDS.get().add(self.0 as usize) }
    }
}

impl DerefMut for Tag {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Borrow {
        unsafe { &mut *RECORDS.get().add(self.0 as usize) }
    }
}

/// That of the newest tag.
#[inline(always)]
pub fn serial() -> u64 {
    SERIAL.get()
}

pub fn count() -> usize {
    COUNT.get() as usize
}

pub fn all() -> impl Iterator<Item = Tag> {
    (FIRST_TAG..COUNT.get()).map(Tag).filter(|tag| tag.role != Role::Free)
}

/// All the records, or only those of the tags that were made since the last collection.
#[inline(always)]
pub fn judged(is_full: bool) -> impl Iterator<Item = Tag> {
    let (supply, count) = (&*SUPPLY.as_mut(), if is_full { count() } else { MADE.get() });
    (0..count).map(move |index| if is_full { Tag(index as u32) } else { supply[index] })
}

/// Frees each of those that is not kept. The same records are then used again, while they are in
/// the processor's cache.
pub fn sweep(is_full: bool) {
    let supply = SUPPLY.as_mut();
    if is_full {
        supply.clear();
        for tag in (FIRST_TAG..COUNT.get()).map(Tag) {
            if !tag.is_kept || tag.role == Role::Free {
                tag.free();
                supply.push(tag);
            }
        }
    } else {
        for index in (0..MADE.get()).rev() {
            match supply[index] {
                tag if tag.is_kept => _ = supply.swap_remove(index),
                tag => tag.free(),
            }
        }
    }
    MADE.set(0);
}

/// Reserves addresses for all the records, so that none ever moves.
pub fn set_up() {
    const RESERVED: i32 = 0x4022; // private, anonymous, and counted against no limit
    let mut capacity = MOST_TAGS;
    while capacity >= GROWTH {
        let start = unsafe { c::mmap(0, capacity * size_of::<Borrow>(), 0, RESERVED, -1, 0) };
        if start != -1 {
            RECORDS.set(start as *mut Borrow);
            CAPACITY.set(capacity);
            break;
        }
        capacity /= 2;
    }
    grow();
}

#[cold]
fn grow() {
    let (old, new) = (count(), count() + GROWTH);
    let start = RECORDS.get().wrapping_add(old) as usize;
    if new > CAPACITY.get()
        || unsafe { c::mprotect(start, GROWTH * size_of::<Borrow>(), c::READ_AND_WRITE) } != 0
    {
        Fault::abort(format_args!("the sanitizer has no memory left for borrows")).raise();
    }
    COUNT.set(new as u32);
    for tag in (old as u32..new as u32).map(Tag) {
        tag.write(Block::nowhere(), Role::Free, Tag::NONE, 0, 0);
        if tag.0 >= FIRST_TAG {
            SUPPLY.as_mut().push(tag);
        }
    }
}
