//! POSIX threads, and the calls with which the library waits. They go by the run-time's schedule.
//!
//! Invariant: starting and joining a thread order all that came before.

use alloc::{boxed::Box, vec::Vec};
use core::ptr::null_mut;

use super::{argument, get, put};
use crate::frames::PASSED;
use crate::marks::Shadow;
use crate::outside::{self, BLOCKING, QUIET, Segment};
use crate::races::{self, Clock, IS_WATCHING};
use crate::records::SETTINGS;
use crate::stacks::Stack;
use crate::threads::{self, Deadline, State, Thread};
use crate::{Global, c, process};

const FUTEX_REALTIME: usize = 256;
const TIMER_ABSTIME: i32 = 1;
const NANOSECONDS: i64 = 1_000_000_000;
const SYSCALL_ARGUMENTS: usize = 6;
const SYS_GETTID: usize = 186;
const SYS_GETRANDOM: usize = 318;

/// A thread that checked code has started, until it is joined or forgotten.
struct Child {
    handle: usize,
    index: u32,
    stack: Stack,
    last_clock: Option<Clock>, // once it has ended
    is_detached: bool,
}

struct Launch {
    thread: &'static mut Thread,
    start: extern "C" fn(usize) -> usize,
    data: usize,
    shadow: Shadow,
}

static CHILDREN: Global<Vec<Child>> = Global::new(Vec::new());
/// Detached threads that have ended. They are joined after all, to learn that their stacks are free.
static FORGOTTEN: Global<Vec<Child>> = Global::new(Vec::new());
/// The clock indices of threads that have been joined, each with its last time.
static SPARE_INDICES: Global<Vec<(u32, u64)>> = Global::new(Vec::new());
/// Whether a thread has ended that no other will ever be ordered after.
static HAS_LOST_ONE: Global<bool> = Global::new(false);

pub fn running() -> usize {
    CHILDREN.as_mut().iter().filter(|child| child.last_clock.is_none()).count()
}

fn position(handle: usize) -> Option<usize> {
    CHILDREN.as_mut().iter().rposition(|child| child.handle == handle)
}

extern "C" fn live(launch: usize) -> usize {
    let launch = launch as *mut Launch;
    threads::adopt(unsafe { &mut *(*launch).thread }, true);
    let Launch { thread, start, data, shadow } = *unsafe { Box::from_raw(launch) };
    let top = process::stack_position();
    thread.stack.prepare_for_overflow();
    thread.segments = alloc::vec![Segment { top, ..Segment::default() }];
    PASSED.as_mut()[0] = shadow;
    let result = start(data);
    outside::share(PASSED.as_mut()[0]);
    process::run_destructors();
    process::end_thread_locals();
    let handle = c::pthread_self();
    if let Some(index) = position(handle) {
        races::release(CHILDREN.as_mut()[index].last_clock.insert(Clock::new()));
        if CHILDREN.as_mut()[index].is_detached {
            forget(index);
        }
    }
    threads::wake(handle, usize::MAX);
    threads::end(thread);
    result
}

/// One whose earlier thread happened wholly before this moment, if there is any. Clocks stay short.
fn choose_index() -> u32 {
    let (spare, now) = (SPARE_INDICES.as_mut(), &threads::current().clocks.now);
    match spare.iter().rposition(|&(index, time)| now.of(index) >= time) {
        Some(position) => spare.remove(position).0,
        None => threads::new_index(),
    }
}

fn forget(index: usize) {
    FORGOTTEN.as_mut().push(CHILDREN.as_mut().remove(index));
    HAS_LOST_ONE.set(true);
}

fn recover_stacks() {
    let is_gone =
        |child: &mut Child| unsafe { c::pthread_tryjoin_np(child.handle, null_mut()) } == 0;
    FORGOTTEN.as_mut().extract_if(.., is_gone).for_each(|child| child.stack.give_back());
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_pthread_create(
    result: usize,
    attributes: *const c::Attributes,
    start: extern "C" fn(usize) -> usize,
    data: usize,
) -> i32 {
    let (result, shadow) = (argument(0, result), argument(3, data).shadow);
    let (mut attributes, mut asked, mut handle) = (unsafe { *attributes }, 0, 0);
    unsafe { c::pthread_attr_getstacksize(&attributes, &mut asked) };
    recover_stacks();
    let Some(stack) = Stack::take(asked) else { return c::EAGAIN };
    let thread = threads::add(State::Ready);
    // Until it starts, only this keeps the tag of its argument.
    thread.segments.push(Segment { registers: [shadow as usize; 6], ..Segment::default() });
    let index = choose_index();
    (thread.index, thread.stack) = (index, stack);
    threads::watch_for_races();
    races::release(&mut thread.clocks.now);
    let launch = Box::into_raw(Box::new(Launch { thread, start, data, shadow }));
    unsafe {
        c::pthread_attr_setstack(&mut attributes, stack.end, stack.size);
        let error = c::pthread_create(&mut handle, &attributes, live, launch as usize);
        if error != 0 {
            threads::remove(Box::from_raw(launch).thread);
            stack.give_back();
            return error;
        }
    }
    CHILDREN.as_mut().push(Child { handle, index, stack, last_clock: None, is_detached: false });
    put(result, handle);
    0
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_pthread_join(handle: usize, result: usize) -> i32 {
    outside::share(argument(1, result).shadow);
    while let Some(index) = position(handle).filter(|_| handle != c::pthread_self()) {
        let Some(clock) = &CHILDREN.as_mut()[index].last_clock else {
            threads::wait(handle, None);
            continue;
        };
        races::acquire(clock);
        let own = CHILDREN.as_mut()[index].index;
        SPARE_INDICES.as_mut().push((own, clock.of(own)));
        let stack = CHILDREN.as_mut().remove(index).stack;
        if CHILDREN.as_mut().is_empty() && !HAS_LOST_ONE.get() && threads::all().len() == 1 {
            races::release(outside::CLOCK.as_mut()); // for any thread that C starts later
            IS_WATCHING.set(false);
        }
        // Unchecked code may have left destructors, which come back into checked code.
        let mode = if outside::is_open() { BLOCKING } else { QUIET };
        let error = outside::call(mode, || unsafe { c::pthread_join(handle, result as _) });
        if error == 0 {
            stack.give_back();
        }
        return error;
    }
    outside::call(BLOCKING, || unsafe { c::pthread_join(handle, result as _) })
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_pthread_detach(handle: usize) -> i32 {
    match position(handle) {
        Some(index) if CHILDREN.as_mut()[index].last_clock.is_some() => forget(index),
        Some(index) => CHILDREN.as_mut()[index].is_detached = true,
        None => return unsafe { c::pthread_detach(handle) },
    }
    0
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_pthread_key_create(
    result: usize,
    destructor: Option<c::Destructor>,
) -> i32 {
    let (result, mut key) = (argument(0, result), 0);
    let error = unsafe { c::pthread_key_create(&mut key, destructor) };
    if error == 0 {
        put(result, key);
        process::KEYS.as_mut().retain(|entry| entry.0 != key); // it may have been deleted
        process::KEYS.as_mut().extend(destructor.map(|destructor| (key, destructor)));
    }
    error
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_sched_yield() -> i32 {
    threads::give_way();
    0
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_sched_getaffinity(_process: i32, size: usize, set: usize) -> i32 {
    argument(2, set).reach_all(size, 1, true).write_plain(size);
    for byte in 0..size {
        let bits = SETTINGS.processors.saturating_sub(8 * byte).min(8);
        unsafe { *((set + byte) as *mut u8) = ((1_u16 << bits) - 1) as u8 };
    }
    0
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_clock_gettime(clock: i32, result: usize) -> i32 {
    let mut now = c::Timespec::default();
    let error = unsafe { c::clock_gettime(clock, &mut now) };
    if error == 0 {
        put(argument(1, result), now);
    }
    error
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_clock_nanosleep(
    clock: i32,
    flags: i32,
    asked: usize,
    _left: usize,
) -> i32 {
    let mut time: c::Timespec = get(argument(2, asked));
    if flags & TIMER_ABSTIME == 0 {
        let mut now = c::Timespec::default();
        unsafe { c::clock_gettime(clock, &mut now) };
        let nanoseconds = time.nanoseconds + now.nanoseconds;
        time.seconds = time.seconds.saturating_add(now.seconds + nanoseconds / NANOSECONDS);
        time.nanoseconds = nanoseconds % NANOSECONDS;
    }
    let flags = if clock == c::CLOCK_MONOTONIC { 0 } else { FUTEX_REALTIME };
    threads::wait(0, Some(Deadline { time, flags }));
    0
}

fn futex(word: usize, operation: usize, value: u32, time: usize) -> isize {
    let error = match operation & !FUTEX_REALTIME {
        c::FUTEX_WAKE => return threads::wake(word, value as usize) as isize,
        _ if unsafe { *(word as *const u32) } != value => c::EAGAIN,
        _ => {
            let deadline =
                |_| Deadline { time: get(argument(4, time)), flags: operation & FUTEX_REALTIME };
            if threads::wait(word, (time != 0).then_some(()).map(deadline)) {
                return 0;
            }
            c::ETIMEDOUT
        }
    };
    c::set_errno(error);
    -1
}

/// The caller makes its arguments up to seven.
#[unsafe(no_mangle)]
extern "C" fn __limonite_c_syscall(
    number: usize,
    a: usize,
    b: usize,
    c: usize,
    d: usize,
    e: usize,
    f: usize,
) -> isize {
    let call = || unsafe { c::syscall(number, a, b, c, d, e, f) };
    let operation = b as u32 as usize & !c::FUTEX_PRIVATE;
    match number {
        c::SYS_FUTEX
            if matches!(operation & !FUTEX_REALTIME, c::FUTEX_WAKE | c::FUTEX_WAIT_BITSET) =>
        {
            futex(a, operation, c as u32, d)
        }
        SYS_GETTID => call(),
        SYS_GETRANDOM => {
            argument(1, a).reach_all(b, 1, true).write_plain(b);
            call()
        }
        _ => {
            (1..=SYSCALL_ARGUMENTS).for_each(|index| outside::share(PASSED.as_mut()[index]));
            outside::call(BLOCKING, call)
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_fork() -> i32 {
    let child = outside::call(QUIET, || c::fork());
    if child == 0 {
        threads::forget_others();
        outside::LOCK.force_open();
        CHILDREN.as_mut().clear();
        FORGOTTEN.as_mut().clear();
    }
    child
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_exit(status: i32) -> ! {
    process::run_destructors();
    outside::call(QUIET, || c::exit(status))
}
