//! Data races, found with vector clocks, as `interp/program/races.py` finds them.
//!
//! Invariant: an access is recorded with its thread's own time, and happens before whatever a thread
//! does once its clock has reached that time. Nothing is recorded while a thread is alone.

use alloc::{format, string::String, vec, vec::Vec};

use crate::blocks::Block;
use crate::range_map::{MANY_RUNS, RangeMap};
use crate::records::Site;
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

impl PartialEq for Record {
    fn eq(&self, other: &Record) -> bool {
        (self.time, self.thread, self.event, self.atomic)
            == (other.time, other.thread, other.event, other.atomic)
    }
}

/// The accesses to a byte that a later one could race with.
pub type History = Vec<Record>;

#[inline(always)]
pub fn access(block: Block, low: usize, high: usize, event: Event) {
    if IS_WATCHING.get() {
        record(block, low, high, event);
    }
}

#[inline(never)]
fn record(mut block: Block, low: usize, high: usize, event: Event) {
    if block.usable == 0 || block.is_read_only {
        return;
    }
    let (thread, whole, this) = (threads::current(), block.bounds(), block);
    let now = &thread.clocks.now;
    let is_atomic = event == Event::AtomicRead || event == Event::AtomicWrite;
    let atomic = if is_atomic { ((high - low) << 8 | low & 0xFF) as u16 } else { 0 };
    let new = Record {
        time: now.of(thread.index),
        site: frames::site(),
        thread: thread.index,
        number: thread.number,
        event,
        atomic,
    };
    let is_plain_write = event.writes() && !is_atomic;
    let extra = block.extra();
    let accesses = extra.accesses.get_or_insert(RangeMap::new(Vec::new()));
    let runs = accesses.update(whole, low, high, |history, _, _| {
        let mut is_known = false;
        for old in history {
            if old.time > now.of(old.thread)
                && (event.writes() || old.event.writes())
                && (!is_atomic || old.atomic != atomic)
            {
                race(this, &new, old);
            }
            // Whatever races with this access would race with that one too.
            is_known |= (old.thread, old.time) == (new.thread, new.time)
                && (old.atomic == 0 || old.atomic == atomic)
                && (old.event.writes() || !event.writes())
                && (old.event != Event::Allocation || !event.writes());
        }
        match is_plain_write {
            true => (!is_known || history.len() > 1).then(|| vec![new]),
            false => (!is_known).then(|| {
                let is_alike =
                    |old: &Record| old.event.writes() == event.writes() && old.atomic == atomic;
                let stays = |old: &&Record| !is_alike(old) || old.time > now.of(old.thread);
                history.iter().filter(stays).copied().chain([new]).collect()
            }),
        }
    });
    if runs > MANY_RUNS && !is_plain_write {
        accesses.set(whole, low, high, vec![new]);
    }
    if is_plain_write && let Some(atomics) = &mut extra.atomics {
        atomics.set(whole, low, high, Clock::new());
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
