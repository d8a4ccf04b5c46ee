//! The start and end of the program and of its threads, and the search for leaks.
//!
//! Invariant: leaks are judged only when `main` has returned, as in the interpreter.

use alloc::vec::Vec;
use core::cell::Cell;

use crate::frames::PASSED;
use crate::marks::{self, FOREIGN, Shadow};
use crate::outside::{self, QUIET};
use crate::records::{SETTINGS, Site};
use crate::tags::{self, Role, Tag};
use crate::{Global, c, races, report, stacks, threads};

const DESTRUCTOR_ROUNDS: usize = 4; // `PTHREAD_DESTRUCTOR_ITERATIONS`
const GRACE_TURNS: usize = 256; // how often the main thread lets the others run at its end
const MOST_LEAKS_SHOWN: usize = 10;

/// False in a library, whose host is unchecked.
pub static HAS_MAIN: Global<bool> = Global::new(false);
/// The library's own keys of thread-specific data.
pub static KEYS: Global<Vec<(u32, c::Destructor)>> = Global::new(Vec::new());
static END_KEY: Global<Option<u32>> = Global::new(None);

#[thread_local]
static ROUNDS_SEEN: Cell<usize> = Cell::new(0);

type Start = extern "C" fn(usize, isize, usize, u8) -> isize;

/// An address above all the frames that the caller will go on to make.
#[inline(always)]
pub fn stack_position() -> usize {
    let position;
    unsafe { core::arch::asm!("mov {}, rsp", out(reg) position) };
    position
}

/// Stands between C's `main` and the `start` lang item.
#[unsafe(no_mangle)]
extern "C" fn __limonite_start(
    start: Start,
    main: usize,
    count: isize,
    words: usize,
    sigpipe: u8,
) -> isize {
    let top = stack_position();
    outside::come_in(top);
    HAS_MAIN.set(true);
    threads::current().stack = stacks::enlarge_main(top);
    PASSED.as_mut()[..4].fill(FOREIGN as Shadow);
    let status = start(main, count, words, sigpipe);
    run_destructors();
    if SETTINGS.leaks != 0 {
        wait_for_others();
        check_leaks();
    }
    // It keeps its turn, so no other thread sees the process being taken apart.
    threads::current().segments.clear();
    threads::current().is_in_foreign_code = true;
    status
}

/// Those of the calling thread's thread-locals. The C library would run them too late.
pub fn run_destructors() {
    for _ in 0..DESTRUCTOR_ROUNDS {
        for (key, destructor) in KEYS.as_mut().clone() {
            let value = unsafe { c::pthread_getspecific(key) };
            if value != 0 {
                unsafe { c::pthread_setspecific(key, 0) };
                PASSED.as_mut()[0] = FOREIGN as Shadow;
                unsafe { destructor(value) };
            }
        }
    }
}

/// Frees the thread-locals of the thread whose turn it is, which has no frames left.
pub fn end_thread_locals() {
    while let Some(root) = threads::current().statics.pop() {
        root.block.retire(root.shadow());
    }
}

/// For a thread that unchecked code has started.
pub fn watch_for_end_of_thread() {
    let key = END_KEY.as_mut().get_or_insert_with(|| {
        let mut key = 0;
        unsafe { c::pthread_key_create(&mut key, Some(end_foreign_thread)) };
        key
    });
    unsafe { c::pthread_setspecific(*key, *key as usize + 1) };
}

/// It asks to be called again until the last round, so that other destructors come first.
unsafe extern "C" fn end_foreign_thread(value: usize) {
    ROUNDS_SEEN.set(ROUNDS_SEEN.get() + 1);
    if ROUNDS_SEEN.get() < DESTRUCTOR_ROUNDS {
        unsafe { c::pthread_setspecific(value as u32 - 1, value) };
    } else if threads::own().is_some() {
        outside::come_in(stack_position());
        end_thread_locals();
        races::release(outside::CLOCK.as_mut());
        threads::end(threads::current());
    }
}

fn wait_for_others() {
    let running = || crate::stand_ins::threads::running();
    for _ in 0..GRACE_TURNS {
        if running() == 0 {
            return;
        }
        threads::give_way();
        outside::call(QUIET, || c::sched_yield());
    }
    let others = match running() {
        0 => return,
        1 => "another thread".into(),
        count => alloc::format!("{count} other threads"),
    };
    let message = format_args!("the main thread has ended without waiting for {others}");
    report::print_error(message, Site::NONE, "", "`-Zmiri-ignore-leaks` allows that");
    report::fail(1);
}

/// Memory is leaked if no static, thread-local or unchecked code could lead to it.
fn check_leaks() {
    let live = || tags::all().filter(|tag| tag.role == Role::Root && tag.block.is_live);
    let mut pending: Vec<Tag> =
        live().filter(|root| !root.block.kind.is_heap() || root.block.is_shared).collect();
    let mut is_reached = alloc::vec![false; tags::count()];
    pending.iter().for_each(|root| is_reached[root.0 as usize] = true);
    while let Some(block) = pending.pop().map(|root| root.block) {
        if block.has_pointers {
            for &mark in marks::view(block.marks, block.size) {
                let root = Tag::of(mark as Shadow).block.root;
                if !core::mem::replace(&mut is_reached[root.0 as usize], true) {
                    pending.push(root);
                }
            }
        }
    }
    let mut leaked: Vec<Tag> = live().filter(|root| !is_reached[root.0 as usize]).collect();
    let mut shown = 0;
    while shown < MOST_LEAKS_SHOWN
        && let Some(oldest) = (0..leaked.len()).min_by_key(|&index| leaked[index].serial)
    {
        let block = leaked.swap_remove(oldest).block;
        let verb = if block.size == 1 { "is" } else { "are" };
        let message =
            format_args!("memory leaked: {} {verb} never freed", report::bytes(block.size));
        report::print_error(
            message,
            block.born,
            " allocated here",
            "`-Zmiri-ignore-leaks` turns this check off",
        );
        shown += 1;
    }
    if shown > 0 {
        report::fail(shown);
    }
}
