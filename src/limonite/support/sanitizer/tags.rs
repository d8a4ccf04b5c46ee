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
use crate::records::Site;
use crate::report::Fault;
use crate::{Global, c, collect};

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

/// What few borrows need.
#[derive(Default)]
pub struct Extra {
    pub members: Endings, // Stacked Borrows: of the raw pointers that stem from it
    pub own: Endings,     // Stacked Borrows: where a read has ended it
    pub flags: Option<RangeMap<u8>>, // Tree Borrows
    pub listing: Vec<(Tag, u8)>, // Tree Borrows; see `guesses`
    pub marks: Vec<Mark>, // see `marks::summary`
}

pub struct Borrow {
    pub block: Block,
    pub low: usize,
    pub high: usize,
    pub serial: u64,
    pub released: u64, // Tree Borrows: the serial number at which its protector ended
    pub cells: CellMap,
    pub ended_at: Site,
    pub extra: Option<Box<Extra>>,
    pub parent: Tag,
    pub jump: Tag, // Tree Borrows: an ancestor that lets a search skip ahead
    pub depth: u32,
    pub next_protected: Tag,
    pub protectors: u32,
    pub role: Role,
    pub permission: u8,
    pub in_cells: u8, // its permission there
    pub flags: u8,    // the aliasing model's own
}

impl Borrow {
    pub fn extra(&mut self) -> &mut Extra {
        self.extra.get_or_insert_default()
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
static NEXT_FREE: Global<Tag> = Global::new(Tag::NONE);
static SERIAL: Global<u64> = Global::new(0);

impl Tag {
    /// Of a pointer with no provenance, or a foreign one. Its block has no bytes.
    pub const NONE: Tag = Tag(0);

    #[inline(always)]
    pub fn new(block: Block, role: Role, parent: Tag, low: usize, high: usize) -> Tag {
        if NEXT_FREE.get() == Tag::NONE {
            grow();
        }
        let tag = NEXT_FREE.get();
        NEXT_FREE.set(tag.parent);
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
            released: 0,
            cells: CellMap::NONE,
            ended_at: None,
            extra: None,
            parent,
            jump: parent,
            depth: 0,
            next_protected: Tag::NONE,
            protectors: 0,
            role,
            permission: 0,
            in_cells: 0,
            flags: 0,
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

    /// Whether it is in use. Any number may be asked about.
    pub fn exists(self) -> bool {
        (FIRST_TAG..COUNT.get()).contains(&self.0) && self.role != Role::Free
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

/// Frees each tag that is not to be kept. The lowest are used again first.
pub fn sweep(keeps: impl Fn(Tag) -> bool) {
    let mut next = Tag::NONE;
    for mut tag in (FIRST_TAG..COUNT.get()).rev().map(Tag) {
        if !keeps(tag) {
            if tag.role == Role::Root {
                tag.block.forget();
            }
            (tag.role, tag.extra, tag.parent) = (Role::Free, None, next);
            next = tag;
        }
    }
    NEXT_FREE.set(next);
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
    const READ_AND_WRITE: i32 = 3;
    let (old, new) = (count(), count() + GROWTH);
    let start = RECORDS.get().wrapping_add(old) as usize;
    if new > CAPACITY.get()
        || unsafe { c::mprotect(start, GROWTH * size_of::<Borrow>(), READ_AND_WRITE) } != 0
    {
        Fault::abort(format_args!("the sanitizer has no memory left for borrows")).raise();
    }
    COUNT.set(new as u32);
    for tag in (old as u32..new as u32).rev().map(Tag) {
        tag.write(Block::nowhere(), Role::Free, NEXT_FREE.get(), 0, 0);
        if tag.0 >= FIRST_TAG {
            NEXT_FREE.set(tag);
        }
    }
}
