//! The border with unchecked code: C, assembly, and the system.
//!
//! An allocation that such code could reach is shared from then on. It loses its marks, since any
//! of its bytes may have been written, and all that it points to is shared too. A pointer that
//! comes back is `FOREIGN`, and finds its allocation, if it has one, by its address.
//!
//! Invariant: each crossing that may block orders the thread with every earlier such crossing,
//! since unchecked code may have synchronised the two.

use alloc::vec::Vec;
use core::arch::{asm, naked_asm};

use crate::blocks::{Block, Kind};
use crate::frames::{self, Frame, PASSED};
use crate::marks::{self, FOREIGN, Mark, Shadow, WILDCARD};
use crate::races::{self, Clock, IS_WATCHING};
use crate::range_map::{EVERYWHERE, RangeMap};
use crate::records::{Function, SETTINGS};
use crate::report::Fault;
use crate::stand_ins::heap;
use crate::tags::{Role, Tag};
use crate::threads::{self, SpinLock, State, Thread};
use crate::{Global, aliasing, process};

// What a foreign call may do, as `codegen/sanitize/foreign.py` says.
pub const CHECKED: usize = 0; // it is not foreign after all
pub const UNKNOWN: usize = 1;
pub const BLOCKING: usize = 2; // but uses only its arguments
pub const QUIET: usize = 3; // neither blocks nor orders threads

/// Who called a function.
#[repr(u32)]
#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    Checked,
    Quiet,
    Outside,
}

/// A run of checked frames on a thread's stack, with the registers that may hold their tags.
#[derive(Default)]
pub struct Segment {
    pub top: usize,
    pub bottom: usize,
    pub registers: [usize; 6],
}

pub static CLOCK: Global<Clock> = Global::new(Clock::new());
/// The blocks that are exposed or shared. It changes only under `LOCK`, as `free` may look at it.
static VISIBLE: Global<RangeMap<Option<Block>>> = Global::new(RangeMap::new(None));
/// Addresses at which nothing is visible.
static LAST_GAP: Global<(usize, usize)> = Global::new((0, 0));
pub static LOCK: SpinLock = SpinLock::new();
/// Those that have been exposed since the last call that could use an integer as an address.
static NEWLY_EXPOSED: Global<Vec<Tag>> = Global::new(Vec::new());
/// How many of them were there at the last collection.
static SETTLED_EXPOSED: Global<usize> = Global::new(0);
static EXPOSED_FUNCTIONS: Global<Vec<usize>> = Global::new(Vec::new());
static HAS_MET_UNKNOWN_CODE: Global<bool> = Global::new(false);

/// Whether the user's code may know of memory, or of threads, that the run-time does not.
pub fn is_open() -> bool {
    HAS_MET_UNKNOWN_CODE.get() || !process::HAS_MAIN.get()
}

pub fn open() {
    HAS_MET_UNKNOWN_CODE.set(true);
}

/// For any thread that has the turn or the lock.
pub fn search(address: usize) -> Option<Block> {
    *VISIBLE.as_mut().at(address).0
}

/// For the thread that has the turn. Foreign memory tends to be used many times in a row.
#[inline]
pub fn find(address: usize) -> Option<Block> {
    let (low, high) = LAST_GAP.get();
    if low <= address && address < high {
        return None;
    }
    let (&found, end) = VISIBLE.as_mut().at(address);
    if found.is_none() {
        LAST_GAP.set((address, end));
    }
    found
}

fn show(mut block: Block) {
    // Equal vtables may have one address, and nothing is read through a function's.
    let is_vtable = block.extra.as_ref().is_some_and(|extra| extra.implementation.is_some());
    if !block.is_visible && block.size != 0 && !is_vtable {
        block.is_visible = true;
        LAST_GAP.set((0, 0));
        LOCK.with(|| VISIBLE.as_mut().set(EVERYWHERE, block.base, block.end(), Some(block)));
    }
}

pub fn hide(mut block: Block) {
    block.is_visible = false;
    let forget = |found: &Option<Block>, _, _| (*found == Some(block)).then_some(None);
    LOCK.with(|| VISIBLE.as_mut().update(EVERYWHERE, block.base, block.end(), forget));
}

#[inline(always)]
pub fn share(shadow: Shadow) {
    if shadow >= WILDCARD as Shadow {
        share_marks(&(shadow as Mark), 1);
    }
}

pub fn share_block(block: Block) {
    share(block.root.shadow());
}

#[inline(never)]
pub fn share_marks(marks: *const Mark, size: usize) {
    let mut pending = Vec::new();
    let gather = |pending: &mut Vec<Tag>, marks: &[Mark]| {
        for &mark in marks.iter().filter(|&&mark| mark >= WILDCARD) {
            let tag = Tag::of(mark as Shadow);
            if mark < 2 * WILDCARD {
                pending.append(NEWLY_EXPOSED.as_mut());
                SETTLED_EXPOSED.set(0);
            } else if pending.last() != Some(&tag) {
                pending.push(tag);
            }
        }
    };
    gather(&mut pending, marks::view(marks, size));
    while let Some(tag) = pending.pop() {
        let mut block = tag.block;
        if tag.role == Role::Note {
            tag.rare().iter().for_each(|note| gather(&mut pending, &note.marks));
        } else if block.is_live && !block.is_shared {
            block.is_shared = true;
            show(block);
            if block.has_pointers {
                gather(&mut pending, marks::view(block.marks, block.size));
            }
            if !block.is_read_only {
                block.drop_marks();
            }
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_share(shadow: Shadow) {
    share(shadow);
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_share_marks(marks: *const Mark, size: usize) {
    share_marks(marks, size);
}

/// `pointer as usize`.
#[unsafe(no_mangle)]
extern "C" fn __limonite_expose(shadow: Shadow, address: usize) {
    let (tag, mut block) = (Tag::of(shadow), Tag::of(shadow).block);
    if shadow == FOREIGN as Shadow {
        if is_for_the_user() {
            open();
        }
    } else if block.kind == Kind::Function {
        if !block.is_exposed {
            EXPOSED_FUNCTIONS.as_mut().push(address);
        }
        block.is_exposed = true;
    } else if shadow > WILDCARD as Shadow && block.is_live {
        if !block.is_exposed {
            block.is_exposed = true;
            show(block);
            NEWLY_EXPOSED.as_mut().push(block.root);
        }
        aliasing::expose(block, tag);
    }
}

/// Comes before a collection frees any root.
pub fn forget_exposed_dead(is_full: bool) {
    // The newer ones are last, and only a full collection frees the others.
    let (roots, settled) = (NEWLY_EXPOSED.as_mut(), SETTLED_EXPOSED.as_mut());
    let start = if is_full { 0 } else { *settled };
    roots.extract_if(start.., |root| !root.block.is_live).for_each(drop);
    *settled = roots.len();
}

pub fn is_exposed_function(address: usize) -> bool {
    EXPOSED_FUNCTIONS.as_mut().contains(&address)
}

/// Whether the user's code is running, or a function of the library that it has called itself.
fn is_for_the_user() -> bool {
    frames::calls().take(2).any(Frame::is_users)
}

/// `address as *const T`. The library's own addresses come from the system.
#[unsafe(no_mangle)]
extern "C" fn __limonite_with_exposed_provenance() -> Shadow {
    if !is_for_the_user() {
        return FOREIGN as Shadow;
    } else if SETTINGS.strict_provenance != 0 {
        let message =
            format_args!("an integer is cast to a pointer, which strict provenance forbids");
        Fault::new("unsupported operation", message).raise();
    }
    WILDCARD as Shadow
}

/// For `collect`. The caller's frame must stay until the thread has its turn again.
#[inline(always)]
pub fn note_registers(thread: &mut Thread) {
    if let Some(segment) = thread.segments.last_mut() {
        unsafe {
            asm!(
                "mov [rax], rbx", "mov [rax + 8], rbp", "mov [rax + 16], r12",
                "mov [rax + 24], r13", "mov [rax + 32], r14", "mov [rax + 40], r15",
                "mov rax, rsp",
                inout("rax") segment.registers.as_mut_ptr() as usize => segment.bottom,
            );
        }
    }
}

/// Comes just before a foreign call, the shadows of whose `count` arguments have been passed.
#[unsafe(naked)]
#[unsafe(no_mangle)]
extern "C" fn __limonite_go_outside(mode: usize, count: usize) {
    naked_asm!(
        "push rbx", "push rbp", "push r12", "push r13", "push r14", "push r15",
        "mov rdx, rsp", "push rax", "call {}", "add rsp, 56", "ret",
        sym go_outside,
    );
}

extern "C" fn go_outside(mode: usize, count: usize, registers: &[usize; 6]) {
    if mode == CHECKED {
        return;
    }
    let thread = threads::current();
    PASSED.as_mut()[..count].iter().for_each(|&shadow| share(shadow));
    if mode == UNKNOWN {
        open();
        share(WILDCARD as Shadow);
    }
    if let Some(segment) = thread.segments.last_mut() {
        (segment.bottom, segment.registers) = (registers.as_ptr() as usize, *registers);
    }
    depart(thread, mode);
}

fn depart(thread: &mut Thread, mode: usize) {
    if mode != QUIET {
        if IS_WATCHING.get() {
            races::release(CLOCK.as_mut());
        }
        threads::give_up_turn(thread);
    }
    thread.is_in_foreign_code = true;
}

/// Gives whether the thread had given up its turn.
fn arrive(thread: &mut Thread) -> bool {
    thread.is_in_foreign_code = false;
    let had_left = threads::regain_turn(thread);
    if had_left && IS_WATCHING.get() {
        races::acquire(CLOCK.as_mut());
    }
    heap::settle_foreign_frees();
    had_left
}

/// Makes a foreign call for a stand-in.
#[inline(never)]
pub fn call<T>(mode: usize, action: impl FnOnce() -> T) -> T {
    let thread = threads::current();
    note_registers(thread);
    depart(thread, mode);
    let result = action();
    arrive(thread);
    result
}

/// Control is in `frame` again: a foreign call has returned, or a panic has come.
#[unsafe(no_mangle)]
extern "C" fn __limonite_land(frame: *mut Frame) {
    let Some(thread) = threads::own() else { return };
    if thread.is_in_foreign_code {
        arrive(thread);
        PASSED.as_mut()[..8].fill(FOREIGN as Shadow);
    }
    thread.segments.truncate(unsafe { (*frame).segments } as usize);
    frames::resume(frame);
}

/// Starts a run of checked frames, none of which is above `top`.
pub fn come_in(top: usize) -> Entry {
    let entry = match threads::own() {
        Some(thread) if !thread.is_in_foreign_code => return Entry::Checked,
        Some(thread) => {
            if arrive(thread) {
                Entry::Outside
            } else {
                Entry::Quiet
            }
        }
        None => {
            threads::adopt(threads::add(State::Outside), false);
            races::acquire(CLOCK.as_mut());
            process::watch_for_end_of_thread();
            Entry::Outside
        }
    };
    let thread = threads::current();
    thread.pins += (entry == Entry::Quiet) as u32;
    thread.segments.push(Segment { top, ..Segment::default() });
    entry
}

pub fn go_back(entry: Entry) {
    let thread = threads::current();
    if entry != Entry::Checked {
        thread.segments.pop();
        thread.pins -= (entry == Entry::Quiet) as u32;
        depart(thread, if entry == Entry::Quiet { QUIET } else { BLOCKING });
    }
}

/// Begins a function that unchecked code may call, which has `count` machine arguments.
#[unsafe(no_mangle)]
extern "C" fn __limonite_enter_from_c(
    frame: *mut Frame,
    function: &'static Function,
    top: usize,
    count: usize,
) {
    let entry = come_in(top);
    if entry != Entry::Checked {
        PASSED.as_mut()[..count].fill(FOREIGN as Shadow);
    }
    frames::push(frame, function);
    unsafe { (*frame).entry = entry };
}

/// The shadows of its `count` results have been passed.
#[unsafe(no_mangle)]
extern "C" fn __limonite_leave_to_c(frame: &Frame, count: usize) {
    if frame.entry != Entry::Checked {
        PASSED.as_mut()[..count].iter().for_each(|&shadow| share(shadow));
    }
    frames::pop(frame);
    go_back(frame.entry);
}

/// A panic is about to leave it, through the unwinder, which is unchecked.
#[unsafe(no_mangle)]
extern "C" fn __limonite_unwind_to_c(frame: &Frame) {
    __limonite_leave_to_c(frame, 0);
    if frame.entry == Entry::Checked {
        depart(threads::current(), QUIET);
    }
}
