//! Allocations: where each is, whether it lives, and the marks of its bytes.
//!
//! Invariant: a block's record outlives its memory for as long as any pointer has one of its tags.

use alloc::{boxed::Box, vec::Vec};
use core::mem::size_of;
use core::ops::{Deref, DerefMut};
use core::ptr::null_mut;

use crate::aliasing::{self, State, endings::Endings};
use crate::atomics::Location;
use crate::marks::{Mark, Shadow};
use crate::races::{self, Event, History};
use crate::range_map::{Bounds, RangeMap};
use crate::records::{Implementation, Site};
use crate::tags::{Role, Tag};
use crate::{Global, changes, frames, outside, pool};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Stack,
    Heap,
    CHeap,
    ThreadLocal,
    Global,
    Function,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::Stack => "stack",
            Kind::Heap => "heap",
            Kind::CHeap => "C heap",
            Kind::ThreadLocal => "run-time",
            Kind::Global | Kind::Function => "global",
        }
    }

    pub fn is_heap(self) -> bool {
        self == Kind::Heap || self == Kind::CHeap
    }
}

/// What few blocks need.
#[derive(Default)]
pub struct Extra {
    pub exposed: Vec<Tag>, // oldest first
    pub atomics: Option<RangeMap<Location>>,
    pub implementation: Option<&'static Implementation>,
    pub supertraits: Vec<u64>, // that a vtable has served for
}

/// A heap of small values has one for each, so it is kept small.
pub struct Allocation {
    pub base: usize,
    pub usable: usize, // its size while it lives, and then 0
    pub size: usize,
    pub marks: *mut Mark,
    pub born: Site,
    pub died: Site,
    pub states: RangeMap<State>,
    pub readers: Option<Box<Endings>>, // Stacked Borrows
    pub last_write: u64,               // Tree Borrows: the greatest time of any byte
    pub accesses: Option<Box<RangeMap<History>>>,
    pub extra: Option<Box<Extra>>,
    pub root: Tag,
    pub protected: Tag, // the newest, from which the rest are linked
    pub strong_protectors: u32,
    pub kind: Kind,
    pub align_bits: u8,
    pub is_live: bool,
    pub is_read_only: bool,
    pub has_pointers: bool,
    pub is_visible: bool, // whether `outside` can find it by its address
    pub is_shared: bool,  // with unchecked code
    pub is_freed_outside: bool,
    pub is_exposed: bool,
    pub has_conflicts: bool, // Tree Borrows
    pub has_new_marks: bool, // see `changes`
    pub has_new_states: bool,
}

const _: () = assert!(size_of::<Allocation>() == 128);

impl Allocation {
    #[inline(always)]
    const fn new(base: usize, size: usize, kind: Kind, root: Tag) -> Allocation {
        Allocation {
            base,
            usable: size,
            size,
            marks: null_mut(),
            born: Site::NONE,
            died: Site::NONE,
            states: RangeMap::new(State::untouched(root)),
            readers: None,
            last_write: 0,
            accesses: None,
            extra: None,
            root,
            protected: Tag::NONE,
            strong_protectors: 0,
            kind,
            align_bits: 0,
            is_live: true,
            is_read_only: false,
            has_pointers: false,
            is_visible: false,
            is_shared: false,
            is_freed_outside: false,
            is_exposed: false,
            has_conflicts: false,
            has_new_marks: true,
            has_new_states: true,
        }
    }

    pub fn extra(&mut self) -> &mut Extra {
        self.extra.get_or_insert_default()
    }

    #[inline(always)]
    pub fn end(&self) -> usize {
        self.base + self.size
    }

    #[inline(always)]
    pub fn bounds(&self) -> Bounds {
        (self.base, self.end())
    }

    /// Whether it lives, and has `size` > 0 bytes at `address`.
    #[inline(always)]
    pub fn holds(&self, address: usize, size: usize) -> bool {
        let offset = address.wrapping_sub(self.base);
        offset <= self.usable && size <= self.usable - offset
    }

    #[inline(always)]
    pub fn marks_at(&self, address: usize) -> *mut Mark {
        if self.marks.is_null() { self.marks } else { self.marks.wrapping_add(address - self.base) }
    }

    #[inline(always)]
    pub fn drop_marks(&mut self) {
        if !self.marks.is_null() {
            pool::give_back(self.marks as usize, self.size * size_of::<Mark>());
        }
        (self.marks, self.has_pointers) = (null_mut(), false);
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Block(*mut Allocation);

static NOWHERE: Global<Allocation> = Global::new(Allocation::new(0, 0, Kind::Global, Tag::NONE));

impl Block {
    #[inline(always)]
    pub fn nowhere() -> Block {
        Block(NOWHERE.as_mut())
    }

    /// With no marks, so that all of it counts as initialised.
    #[inline(always)]
    pub fn unmarked(base: usize, size: usize, align: usize, kind: Kind) -> Block {
        let mut block = Block(pool::take_record(size_of::<Allocation>()) as _);
        let root = Tag::new(block, Role::Root, Tag::NONE, base, base + size);
        unsafe { block.0.write(Allocation::new(base, size, kind, root)) };
        block.align_bits = align.trailing_zeros() as u8;
        aliasing::begin(block);
        block
    }

    /// Of uninitialised memory that the program has just asked for.
    #[inline(always)]
    pub fn new(base: usize, size: usize, align: usize, kind: Kind) -> Block {
        let mut block = Block::unmarked(base, size, align, kind);
        block.born = frames::site();
        block.add_marks();
        races::access(block, base, base + size, Event::Allocation);
        block
    }

    /// If there is no room for them, it is left to itself, as foreign memory is.
    #[inline(always)]
    pub fn add_marks(mut self) {
        if self.size != 0 {
            self.marks = pool::take_zeroed(self.size.saturating_mul(size_of::<Mark>())) as _;
            if self.marks.is_null() {
                outside::share_block(self);
            }
        }
    }

    /// Ends its life, through a pointer that has the right to.
    #[inline(always)]
    pub fn retire(self, through: Shadow) {
        if self.size != 0 {
            aliasing::free(self, through);
            races::access(self, self.base, self.end(), Event::Deallocation);
        }
        self.kill();
    }

    #[inline(always)]
    pub fn kill(mut self) {
        (self.is_live, self.usable, self.died) = (false, 0, frames::site());
        self.drop_marks();
        self.states.reset(State::untouched(Tag::NONE));
        self.protected = Tag::NONE;
        if self.readers.is_some() {
            self.readers = None;
        }
        if self.accesses.is_some() || self.extra.is_some() {
            (self.accesses, self.extra) = (None, None);
        }
        if self.is_visible && !(self.is_shared && self.kind.is_heap()) {
            outside::hide(self);
        }
    }

    /// Comes with a write of marks that may be a pointer's.
    #[inline(always)]
    pub fn gain_pointers(mut self, marks: *const Mark, size: usize) {
        self.has_pointers = true;
        if !self.has_new_marks {
            let offset = (marks as usize - self.marks as usize) / size_of::<Mark>();
            changes::note_marks(self, self.base + offset, size);
        }
    }

    #[inline(always)]
    pub fn set_state(mut self, low: usize, high: usize, state: State) {
        if !self.has_new_states {
            changes::note_states(self, low, high);
        }
        let whole = self.bounds();
        self.states.set(whole, low, high, state);
    }

    /// It has been killed, so it owns nothing, and no pointer has any of its tags.
    #[inline(always)]
    pub fn forget(self) {
        pool::give_back(self.0 as usize, size_of::<Allocation>());
    }
}

impl Deref for Block {
    type Target = Allocation;

    #[inline(always)]
    fn deref(&self) -> &Allocation {
        unsafe { &*self.0 }
    }
}

impl DerefMut for Block {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Allocation {
        unsafe { &mut *self.0 }
    }
}
