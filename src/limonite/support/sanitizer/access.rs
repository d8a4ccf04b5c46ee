//! Whether a pointer may be used: its provenance, bounds and alignment, and then the other layers.
//!
//! Invariant: checked code asks here before each real access, so a bad one is never made.

use core::ptr::null_mut;

use crate::blocks::Block;
use crate::marks::{self, FOREIGN, Mark, PLAIN, Shadow, WILDCARD};
use crate::races::{self, Event};
use crate::records::SETTINGS;
use crate::report::bytes;
use crate::tags::Tag;
use crate::{aliasing, outside, undefined};

/// No system maps these addresses.
const NULL_PAGE: usize = 4096;

#[derive(Clone, Copy)]
pub struct Pointer {
    pub shadow: Shadow,
    pub address: usize,
}

/// Bytes that may be accessed. `marks` is null if they have none.
#[derive(Clone, Copy)]
pub struct Reached {
    pub block: Block,
    pub marks: *mut Mark,
}

impl Reached {
    #[inline(always)]
    pub fn require_initialised(self, size: usize) {
        if !marks::is_initialised(self.marks, size) {
            uninitialised(self.block);
        }
    }

    #[inline(always)]
    pub fn write_plain(self, size: usize) {
        if !self.marks.is_null() {
            marks::fill(self.marks, size, PLAIN);
        }
    }

    #[inline(always)]
    pub fn write(self, offset: usize, size: usize, shadow: Shadow) {
        if self.marks.is_null() {
            return outside::share(shadow);
        }
        let marks = self.marks.wrapping_add(offset);
        if shadow > WILDCARD as Shadow {
            self.block.gain_pointers(marks, size);
        }
        marks::spread(marks, size, shadow);
    }

    /// `source` may hold pointers only if `has_pointers`.
    pub fn write_marks(self, source: *const Mark, size: usize, has_pointers: bool) {
        if source.is_null() {
            self.write(0, size, FOREIGN as Shadow);
        } else if !self.marks.is_null() {
            if has_pointers {
                self.block.gain_pointers(self.marks, size);
            }
            marks::copy(self.marks, source, size);
        } else if has_pointers {
            outside::share_marks(source, size);
        }
    }
}

#[cold]
pub fn uninitialised(block: Block) -> ! {
    undefined!("uninitialised memory is read where a value is needed").about(block).raise()
}

impl Pointer {
    #[inline(always)]
    pub fn new(shadow: Shadow, address: usize) -> Pointer {
        Pointer { shadow, address }
    }

    /// The block that has the `size` bytes after it, or `None` if they are foreign. `size` is
    /// not 0, and is negative for those before it.
    #[inline(always)]
    pub fn locate(self, size: isize, action: &str) -> Option<Block> {
        let block = Tag::of(self.shadow).block;
        let low = self.address.wrapping_add_signed(size.min(0));
        if block.holds(low, size.unsigned_abs()) { Some(block) } else { self.search(size, action) }
    }

    /// The block that its provenance is for. `address` is one that it is used at.
    pub fn block(self, address: usize) -> Option<Block> {
        match self.shadow as Mark {
            FOREIGN => outside::find(address),
            WILDCARD => outside::find(address).filter(|block| block.is_exposed || block.is_shared),
            ..WILDCARD => None,
            _ => Some(Tag::of(self.shadow).block),
        }
    }

    /// Whether it may point to memory that only unchecked code knows of.
    pub fn may_be_foreign(self) -> bool {
        let is_wild = self.shadow == WILDCARD as Shadow && outside::is_open();
        self.address >= NULL_PAGE && (is_wild || self.shadow == FOREIGN as Shadow)
    }

    #[inline(never)]
    fn search(self, size: isize, action: &str) -> Option<Block> {
        let (address, amount) = (self.address, size.unsigned_abs());
        let Some(block) = self.block(address.wrapping_sub((size < 0) as usize)) else {
            if self.may_be_foreign() {
                return None;
            } else if address == 0 {
                undefined!("{action} of {} starts at null", bytes(amount)).raise();
            }
            let start = format_args!("the address {address:#x}, which has no provenance");
            undefined!("{action} of {} starts at {start}", bytes(amount)).raise();
        };
        if block.holds(address.wrapping_add_signed(size.min(0)), amount) {
            return Some(block);
        }
        let (amount, offset) = (bytes(amount), address.wrapping_sub(block.base) as isize);
        let fault = if block.is_live {
            let limit = format_args!("the allocation has {}", block.size);
            undefined!("{action} of {amount} at offset {offset} is out of bounds: {limit}")
        } else {
            undefined!(
                "{action} of {amount} is in {} memory that has been freed",
                block.kind.name()
            )
        };
        fault.about(block).raise()
    }

    #[inline(always)]
    pub fn require_aligned(self, align: usize) {
        if self.address & (align - 1) != 0 {
            self.misaligned(align);
        }
    }

    #[cold]
    fn misaligned(self, align: usize) {
        if SETTINGS.alignment != 0 {
            let fault = undefined!("a pointer is used that is not aligned to {align} bytes");
            fault.about(Tag::of(self.shadow).block).raise();
        }
    }

    /// As `reach`, without the search for races.
    #[inline(always)]
    pub fn reach_alone(self, skip: usize, size: usize, align: usize, writing: bool) -> Reached {
        let found = self.locate((skip + size) as isize, if writing { "a write" } else { "a read" });
        self.require_aligned(align);
        let Some(block) = found else {
            return Reached { block: Block::nowhere(), marks: null_mut() };
        };
        let low = self.address + skip;
        if block.is_read_only && writing {
            read_only(block);
        }
        aliasing::access(block, self.shadow, low, low + size, writing);
        Reached { block, marks: block.marks_at(low) }
    }

    /// Checks an access to `size` > 0 bytes, `skip` bytes after a pointer that must be aligned.
    #[inline(always)]
    pub fn reach(self, skip: usize, size: usize, align: usize, writing: bool) -> Reached {
        let (reached, low) = (self.reach_alone(skip, size, align, writing), self.address + skip);
        races::access(
            reached.block,
            low,
            low + size,
            if writing { Event::Write } else { Event::Read },
        );
        reached
    }

    /// For all of `size` bytes, which may be none.
    #[inline(never)]
    pub fn reach_all(self, size: usize, align: usize, writing: bool) -> Reached {
        if size == 0 {
            self.require_aligned(align);
            return Reached { block: Block::nowhere(), marks: core::ptr::dangling_mut() };
        }
        self.reach(0, size.min(isize::MAX as usize), align, writing)
    }
}

#[cold]
pub fn read_only(block: Block) -> ! {
    undefined!("memory is written that is read-only").about(block).raise()
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_aligned(shadow: Shadow, address: usize, align: usize) {
    Pointer::new(shadow, address).require_aligned(align);
}

/// For a place that is computed and not accessed.
#[unsafe(no_mangle)]
extern "C" fn __limonite_project(shadow: Shadow, address: usize, distance: isize) {
    if distance != 0 {
        Pointer::new(shadow, address).locate(distance, "pointer arithmetic");
    }
}

// Values whose types have only numbers, of which any will do.

#[unsafe(no_mangle)]
extern "C" fn __limonite_read_plain(
    tag: Shadow,
    at: usize,
    skip: usize,
    align: usize,
    size: usize,
) {
    let reached = Pointer::new(tag, at).reach(skip, size, align, false);
    if size <= 16 || SETTINGS.validation != 0 {
        reached.require_initialised(size);
    }
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_write_plain(
    tag: Shadow,
    at: usize,
    skip: usize,
    align: usize,
    size: usize,
) {
    Pointer::new(tag, at).reach(skip, size, align, true).write_plain(size);
}
