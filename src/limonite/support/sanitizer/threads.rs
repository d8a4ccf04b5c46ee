//! The program's threads, which take turns to run checked code.
//!
//! So the shadow state needs no locks, and a seed decides the schedule. A thread gives up its turn
//! when that is over, when it waits, and while it is in unchecked code that may block.
//!
//! Invariant: `LOCK` guards `OWNER`, the list of threads and their states. All else of a thread is
//! touched only by the owner.

use alloc::vec::Vec;
use core::cell::Cell;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicBool, AtomicU32, Ordering::*};

use crate::frames::{self, Frame, Held};
use crate::outside::{self, Segment};
use crate::races::{self, Clocks, IS_WATCHING};
use crate::records::SETTINGS;
use crate::report::Fault;
use crate::stacks::Stack;
use crate::tags::{self, Tag};
use crate::{Global, c, collect};

/// A small test has short turns throughout, and so meets many orders of its threads.
const EARLY_PREEMPTIONS: u64 = 1000;

pub struct SpinLock(AtomicBool);

impl SpinLock {
    pub const fn new() -> SpinLock {
        SpinLock(AtomicBool::new(false))
    }

    pub fn with<T>(&self, action: impl FnOnce() -> T) -> T {
        while self.0.swap(true, Acquire) {
            c::sched_yield();
        }
        let result = action();
        self.0.store(false, Release);
        result
    }

    /// In the child of a `fork`, where no other thread is left to do it.
    pub fn force_open(&self) {
        self.0.store(false, Release);
    }
}

#[derive(Clone, Copy, PartialEq, Default)]
pub enum State {
    #[default]
    Outside,
    Running,
    Ready,
    Waiting {
        on: usize,
        is_timed: bool,
    },
}

#[derive(Default)]
pub struct Thread {
    pub held: Vec<Held>,
    pub stack: Stack,
    pub number: u32,
    pub index: u32, // in clocks; that of a thread which has been joined is used again
    pub clocks: Clocks,
    pub segments: Vec<Segment>,
    pub statics: Vec<Tag>, // its thread-locals
    pub is_in_foreign_code: bool,
    pub has_run: bool, // since the last collection
    pub pins: u32,     // while there are any, unchecked code that called it may hold a lock
    frame: *mut Frame,
    state: State,
    has_timed_out: bool,
    may_go: AtomicU32,
    next: *mut Thread,
}

/// When to stop waiting. `flags` say by which clock, as a futex takes them.
#[derive(Clone, Copy)]
pub struct Deadline {
    pub time: c::Timespec,
    pub flags: usize,
}

static LOCK: SpinLock = SpinLock::new();
static OWNER: Global<*mut Thread> = Global::new(null_mut());
static FIRST: Global<*mut Thread> = Global::new(null_mut());
static STARTED: Global<u32> = Global::new(0);
static INDICES: Global<u32> = Global::new(0);
static CHANCE: Global<u64> = Global::new(0);
static PREEMPTIONS: Global<u64> = Global::new(0);
static TURN_LEFT: Global<i64> = Global::new(0);

#[thread_local]
static OWN: Cell<*mut Thread> = Cell::new(null_mut());

/// The thread whose turn it is.
#[inline(always)]
pub fn current() -> &'static mut Thread {
    unsafe { &mut *OWNER.get() }
}

/// The thread that asks, if it has run checked code.
pub fn own() -> Option<&'static mut Thread> {
    unsafe { OWN.get().as_mut() }
}

fn listed() -> impl Iterator<Item = &'static mut Thread> {
    let mut next = FIRST.get();
    core::iter::from_fn(move || {
        let thread = unsafe { next.as_mut() }?;
        next = thread.next;
        Some(thread)
    })
}

/// Those that have not ended.
pub fn all() -> Vec<&'static mut Thread> {
    LOCK.with(|| listed().collect())
}

/// SplitMix64.
pub fn random() -> u64 {
    CHANCE.set(CHANCE.get().wrapping_add(0x9E37_79B9_7F4A_7C15));
    let bits = CHANCE.get() ^ SETTINGS.seed;
    let bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

/// Adds a record to the end of the list. The caller need not have the turn.
pub fn add(state: State) -> &'static mut Thread {
    let thread = c::malloc(size_of::<Thread>()) as *mut Thread;
    LOCK.with(|| {
        let record = Thread { number: STARTED.get(), state, has_run: true, ..Thread::default() };
        unsafe { thread.write(record) };
        STARTED.set(STARTED.get() + 1);
        match listed().last() {
            Some(last) => last.next = thread,
            None => FIRST.set(thread),
        }
    });
    unsafe { &mut *thread }
}

pub fn remove(thread: &mut Thread) {
    LOCK.with(|| match listed().find(|other| other.next == thread) {
        Some(before) => before.next = thread.next,
        None => FIRST.set(thread.next),
    });
}

/// Makes a record the calling thread's, and waits for its first turn.
pub fn adopt(thread: &'static mut Thread, is_ready: bool) {
    OWN.set(thread);
    if is_ready {
        park(thread, None)
    } else {
        take_turn(thread)
    }
    if tags::count() == 0 {
        tags::set_up();
    }
    if !is_ready {
        thread.index = new_index();
    }
    thread.clocks.now.advance(thread.index);
    if thread.number > 0 {
        watch_for_races();
    }
}

pub fn new_index() -> u32 {
    INDICES.set(INDICES.get() + 1);
    INDICES.get() - 1
}

pub fn watch_for_races() {
    IS_WATCHING.set(SETTINGS.races != 0);
}

fn turn_length() -> i64 {
    let is_early = PREEMPTIONS.get() < EARLY_PREEMPTIONS;
    match if is_early { SETTINGS.turn_length } else { SETTINGS.later_turn_length } {
        0 => i64::MAX,
        mean => (random() % mean.saturating_mul(2)) as i64,
    }
}

fn futex(word: *const AtomicU32, operation: usize, value: usize, time: *const c::Timespec) -> i32 {
    c::keeping_errno(|| {
        let done = unsafe {
            c::syscall(
                c::SYS_FUTEX,
                word,
                operation | c::FUTEX_PRIVATE,
                value,
                time,
                0_usize,
                u32::MAX,
            )
        };
        if done < 0 { c::errno() } else { 0 }
    })
}

/// Under the lock. Any thread but the caller must then be roused.
fn grant(thread: &mut Thread) {
    OWNER.set(thread);
    thread.state = State::Running;
    thread.may_go.store(1, Release);
}

/// Comes after the lock is given up, since the thread may at once take the caller's processor. It
/// may even have ended by now, which at worst wakes some other waiter early.
fn rouse(may_go: *const AtomicU32) {
    futex(may_go, c::FUTEX_WAKE, 1, core::ptr::null());
}

/// Under the lock, for the calling thread.
fn make_ready(thread: &mut Thread) {
    if OWNER.get().is_null() { grant(thread) } else { thread.state = State::Ready }
}

/// Returns when it is the calling thread's turn.
fn park(thread: &mut Thread, mut deadline: Option<Deadline>) {
    while thread.may_go.swap(0, Acquire) == 0 {
        let (flags, time) =
            deadline.as_ref().map_or((0, core::ptr::null()), |it| (it.flags, &raw const it.time));
        if matches!(
            futex(&thread.may_go, c::FUTEX_WAIT_BITSET | flags, 0, time),
            c::ETIMEDOUT | c::EINVAL
        ) {
            deadline = None;
            LOCK.with(|| {
                if let State::Waiting { .. } = thread.state {
                    thread.has_timed_out = true;
                    make_ready(thread);
                }
            });
        }
    }
    thread.has_run = true;
    races::forget_recent();
    frames::CURRENT.set(thread.frame);
}

/// For a thread that comes from unchecked code. Gives false if it had kept its turn.
pub fn regain_turn(thread: &mut Thread) -> bool {
    let had_left = thread.state == State::Outside;
    if had_left {
        take_turn(thread);
    }
    had_left
}

fn take_turn(thread: &mut Thread) {
    LOCK.with(|| make_ready(thread));
    park(thread, None);
}

/// Gives the turn to another thread that is ready, if there is one.
fn hand_over(thread: &mut Thread, state: State) {
    thread.frame = frames::CURRENT.get();
    let chance =
        if SETTINGS.fixed_schedule != 0 || !IS_WATCHING.get() { 0 } else { random() as usize };
    let mut sleeper = None;
    let is_stuck = LOCK.with(|| {
        let number = thread.number;
        let others = || listed().filter(|other| other.state == State::Ready);
        let in_order = others()
            .filter(|it| it.number > number)
            .chain(others().filter(|it| it.number < number));
        let next = { in_order }.nth(chance % others().count().max(1));
        thread.state = state;
        match next {
            Some(next) => {
                sleeper = Some(&raw const next.may_go);
                grant(next)
            }
            None if state == State::Ready => grant(thread),
            None if listed()
                .all(|it| matches!(it.state, State::Waiting { is_timed: false, .. }))
                && !outside::is_open() =>
            {
                return true;
            }
            None => OWNER.set(null_mut()),
        }
        false
    });
    if let Some(may_go) = sleeper {
        rouse(may_go);
    } else if is_stuck {
        if thread.frame.is_null()
            && let Some(first) = listed().next()
        {
            frames::CURRENT.set(first.frame);
        }
        Fault::new("deadlock", format_args!("every thread is waiting for another")).raise();
    }
}

pub fn give_up_turn(thread: &mut Thread) {
    hand_over(thread, State::Outside);
}

fn is_alone() -> bool {
    FIRST.get() == current() && current().next.is_null()
}

/// Lets any other thread that is ready run first.
#[inline(never)]
pub fn give_way() {
    let thread = current();
    if is_alone() || thread.pins != 0 {
        return;
    }
    outside::note_registers(thread);
    hand_over(thread, State::Ready);
    park(thread, None);
}

/// Waits for a `wake` of the same number. Gives false if the time ran out.
#[inline(never)]
pub fn wait(on: usize, deadline: Option<Deadline>) -> bool {
    let thread = current();
    outside::note_registers(thread);
    thread.has_timed_out = false;
    hand_over(thread, State::Waiting { on, is_timed: deadline.is_some() });
    park(thread, deadline);
    !thread.has_timed_out
}

/// Gives how many there were.
pub fn wake(number: usize, most: usize) -> usize {
    let waits =
        |thread: &&mut Thread| matches!(thread.state, State::Waiting { on, .. } if on == number);
    LOCK.with(|| {
        listed().filter(waits).take(most).map(|thread| thread.state = State::Ready).count()
    })
}

/// Its last act. The record is not used again.
pub fn end(thread: &'static mut Thread) {
    (thread.held, thread.segments, thread.statics) = (Vec::new(), Vec::new(), Vec::new());
    thread.clocks = Clocks::default();
    remove(thread);
    give_up_turn(thread);
    OWN.set(null_mut());
    crate::stand_ins::heap::really_free(thread as *mut Thread as usize);
}

/// In the child of a `fork`.
pub fn forget_others() {
    LOCK.force_open();
    FIRST.set(current());
    current().next = null_mut();
}

/// A moment at which dead tags may be collected, and another thread may take over.
#[inline(always)]
pub fn tick() {
    TURN_LEFT.set(TURN_LEFT.get() - 1);
    if TURN_LEFT.get() | collect::CREDIT.get() < 0 {
        pause();
    }
}

#[cold]
fn pause() {
    if collect::CREDIT.get() < 0 {
        collect::run();
    }
    if TURN_LEFT.get() < 0 {
        PREEMPTIONS.set(PREEMPTIONS.get() + !is_alone() as u64);
        give_way();
        TURN_LEFT.set(turn_length());
    }
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_tick() {
    tick();
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_give_way() {
    give_way();
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_either_answer() -> u8 {
    random() as u8 & 1
}
