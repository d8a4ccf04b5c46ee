//! Data races, found with vector clocks, as `interp/program/races.py` finds them.
//!
//! Invariant: an access is recorded with its thread's own time, and happens before whatever a thread
//! does once its clock has reached that time. Nothing is recorded while a thread is alone.

use alloc::{boxed::Box, format, string::String, vec::Vec};
use core::slice;

use crate::blocks::Block;
use crate::range_map::{MANY_RUNS, RangeMap};
use crate::records::Site;
use crate::tags::Tag;
use crate::{Global, frames, threads, undefined};

pub static IS_WATCHING: Global<bool> = Global::new(false);

/// A time for each thread.
#[derive(Clone, Default, PartialEq)]
pub struct Clock(Vec<u64>);

impl Clock {
    pub const fn new() -> Clock {
        Clock(Vec::new())
    }

    #[inline(always)]
    pub fn of(&self, thread: u32) -> u64 {
        self.0.get(thread as usize).copied().unwrap_or(0)
    }

    pub fn join(&mut self, other: &Clock) {
        if self.0.len() < other.0.len() {
            self.0.resize(other.0.len(), 0);
        }
        self.0.iter_mut().zip(&other.0).for_each(|(own, &other)| *own = other.max(*own));
    }

    pub fn advance(&mut self, thread: u32) {
        self.0.resize(self.0.len().max(thread as usize + 1), 0);
        self.0[thread as usize] += 1;
    }
}

#[derive(Default)]
pub struct Clocks {
    pub now: Clock,
    pub fenced: Clock, // at its last release fence: what its relaxed stores publish
    pub pending: Clock, // what its relaxed loads saw: its next acquire fence takes it
}

/// Makes all that this thread has done happen before whoever acquires `clock`.
pub fn release(clock: &mut Clock) {
    let thread = threads::current();
    clock.join(&thread.clocks.now);
    thread.clocks.now.advance(thread.index);
    forget_recent();
}

pub fn acquire(clock: &Clock) {
    threads::current().clocks.now.join(clock);
}

#[derive(Clone, Copy, PartialEq)]
pub enum Event {
    Read,
    Borrow,
    AtomicRead,
    Write,
    MutableBorrow,
    AtomicWrite,
    Allocation,
    Deallocation,
}

impl Event {
    fn writes(self) -> bool {
        self as u8 >= Event::Write as u8
    }

    fn name(self) -> &'static str {
        match self {
            Event::Read => "a read",
            Event::Borrow => "a borrow",
            Event::AtomicRead => "an atomic read",
            Event::Write => "a write",
            Event::MutableBorrow => "a mutable borrow",
            Event::AtomicWrite => "an atomic write",
            Event::Allocation => "an allocation",
            Event::Deallocation => "a deallocation",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Record {
    time: u64,
    site: Site,
    thread: u32, // its index in clocks
    number: u32, // and its name
    event: Event,
    atomic: u16, // 0, or what tells apart the atomics that overlap: the size, and the start
}

impl Record {
    /// Whether whatever races with the new access would race with this one too.
    #[inline(always)]
    fn stands_for(&self, new: &Record) -> bool {
        (self.thread, self.time) == (new.thread, new.time)
            && (self.atomic == 0 || self.atomic == new.atomic)
            && (!new.event.writes() || (self.event.writes() && self.event != Event::Allocation))
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Record) -> bool {
        (self.time, self.thread, self.event, self.atomic)
            == (other.time, other.thread, other.event, other.atomic)
    }
}

/// The accesses to a byte that a later one could race with.
#[derive(Clone, PartialEq)]
pub enum History {
    None,
    One(Record),
    Several(Box<[Record]>),
}

impl History {
    #[inline(always)]
    fn records(&self) -> &[Record] {
        match self {
            History::None => &[],
            History::One(record) => slice::from_ref(record),
            History::Several(records) => records,
        }
    }

    /// With an access that is no plain write, and without those that it stands for.
    fn with(&self, new: Record, now: &Clock) -> History {
        let is_alike =
            |old: &Record| old.event.writes() == new.event.writes() && old.atomic == new.atomic;
        let staying =
            || self.records().iter().filter(|old| !is_alike(old) || old.time > now.of(old.thread));
        let count = staying().count();
        if count == 0 {
            return History::One(new);
        }
        let mut records = Vec::with_capacity(count + 1);
        staying().for_each(|&old| records.push(old));
        records.push(new);
        History::Several(records.into_boxed_slice())
    }
}

/// A plain access that has been recorded. Until the epoch ends, another like it would add nothing.
#[derive(Clone, Copy)]
struct Recent {
    epoch: u64,
    low: usize,
    high: usize,
    root: Tag,
    writes: bool,
}

static EPOCH: Global<u64> = Global::new(1);
static RECENT: Global<[Recent; 64]> =
    Global::new([Recent { epoch: 0, low: 0, high: 0, root: Tag::NONE, writes: false }; _]);

/// Comes when the thread or its time changes, after an atomic write, and before tags are reused.
pub fn forget_recent() {
    EPOCH.set(EPOCH.get() + 1);
}

#[inline(always)]
pub fn access(block: Block, low: usize, high: usize, event: Event) {
    if !IS_WATCHING.get() {
        return;
    }
    match event {
        Event::Read | Event::Borrow | Event::Write | Event::MutableBorrow => {
            record_unless_recent(block, low, high, event)
        }
        Event::AtomicWrite => {
            forget_recent();
            record(block, low, high, event)
        }
        _ => record(block, low, high, event),
    }
}

#[inline(never)]
fn record_unless_recent(block: Block, low: usize, high: usize, event: Event) {
    let recent = &mut RECENT.as_mut()[low / 8 % 64];
    let is_known = (recent.epoch, recent.root) == (EPOCH.get(), block.root)
        && (recent.low <= low && high <= recent.high)
        && (recent.writes || !event.writes());
    if !is_known {
        *recent =
            Recent { epoch: EPOCH.get(), low, high, root: block.root, writes: event.writes() };
        record(block, low, high, event);
    }
}

#[inline(never)]
fn record(mut block: Block, low: usize, high: usize, event: Event) {
    if block.usable == 0 || block.is_read_only {
        return;
    }
    let (thread, whole) = (threads::current(), block.bounds());
    let is_atomic = event == Event::AtomicRead || event == Event::AtomicWrite;
    let atomic = if is_atomic { ((high - low) << 8 | low & 0xFF) as u16 } else { 0 };
    let new = Record {
        time: thread.clocks.now.of(thread.index),
        site: frames::site(),
        thread: thread.index,
        number: thread.number,
        event,
        atomic,
    };
    let is_plain_write = event.writes() && !is_atomic;
    if is_plain_write && let Some(atomics) = block.extra.as_mut().and_then(|it| it.atomics.as_mut())
    {
        atomics.set(whole, low, high, Clock::new());
    }
    // Most memory is a local, which its thread has written whole and has not yet published.
    if let Some(RangeMap::One(History::One(old))) = block.accesses.as_deref_mut()
        && old.thread == new.thread
    {
        if old.stands_for(&new) {
            return;
        } else if is_plain_write && (low, high) == whole {
            return *old = new;
        }
    }
    if block.accesses.is_none() && (low, high) == whole {
        block.accesses = Some(Box::new(RangeMap::new(History::One(new))));
    } else {
        compare(block, low, high, new, is_plain_write);
    }
}

#[inline(never)]
fn compare(mut block: Block, low: usize, high: usize, new: Record, is_plain_write: bool) {
    let (now, whole, this) = (&threads::current().clocks.now, block.bounds(), block);
    let accesses = block.accesses.get_or_insert_with(|| Box::new(RangeMap::new(History::None)));
    let runs = accesses.update(whole, low, high, |history, _, _| {
        let mut is_known = false;
        for old in history.records() {
            if old.time > now.of(old.thread)
                && (new.event.writes() || old.event.writes())
                && (new.atomic == 0 || old.atomic != new.atomic)
            {
                race(this, &new, old);
            }
            is_known |= old.stands_for(&new);
        }
        match is_plain_write {
            true => (!is_known || history.records().len() > 1).then_some(History::One(new)),
            false => (!is_known).then(|| history.with(new, now)),
        }
    });
    if runs > MANY_RUNS && !is_plain_write {
        accesses.set(whole, low, high, History::One(new));
    }
}

fn name_of(thread: u32) -> String {
    if thread == 0 { "the main thread".into() } else { format!("thread {thread}") }
}

#[cold]
fn race(block: Block, new: &Record, old: &Record) -> ! {
    let sizes = if new.atomic != 0 && old.atomic != 0 { " of another size" } else { "" };
    let (what, other) = (new.event.name(), old.event.name());
    let (thread, other_thread) = (name_of(new.number), name_of(old.number));
    undefined!("a data race between {what} on {thread} and {other}{sizes} on {other_thread}")
        .after(&format!("{other} was made here"), old.site)
        .about(block)
        .raise()
}
