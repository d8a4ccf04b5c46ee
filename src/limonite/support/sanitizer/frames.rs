//! The calls that are running, their locals and their protectors.
//!
//! Invariant: a function without a landing pad is unwound in silence. Whichever frame is next told
//! to `land` ends the locals and protectors of all that it had called.

use core::ptr::{null, null_mut};

use crate::access::Pointer;
use crate::blocks::{Block, Kind};
use crate::marks::{FOREIGN, Mark, PLAIN, Pair, Shadow, WILDCARD};
use crate::records::{Function, Signature, Site, SiteRecord};
use crate::tags::Tag;
use crate::{Global, aliasing, outside, stacks, threads, undefined};

/// A stack slot is this aligned, and its local is placed in it at random.
const SLOT_ALIGN: usize = 16;
/// So many of a function's slots are cleared without a loop, whether it has them or not.
const FEW_SLOTS: usize = 4;

/// The shadows of a call's machine arguments, and then those of its results. For a value that is
/// passed by its address, it is the address of the marks.
#[unsafe(export_name = "__limonite_passed")]
pub static PASSED: Global<[Shadow; 1024]> = Global::new([0; _]);

/// Checked code sets it itself, to leave a frame that holds nothing.
#[unsafe(export_name = "__limonite_current")]
pub static CURRENT: Global<*mut Frame> = Global::new(null_mut());
/// Set between a call whose signature may be wrong, and the start of its callee.
static EXPECTED: Global<Option<&'static Signature>> = Global::new(None);

/// It is on the machine's stack. Checked code writes `site` itself.
#[repr(C)]
pub struct Frame {
    pub site: &'static SiteRecord,
    pub function: &'static Function,
    parent: *mut Frame,
    users: *const Frame, // the innermost that runs the user's code
    first_held: u32,
    end_of_held: u32,
    pub segments: u32, // see `outside`; set by the frames that need it
    pub entry: outside::Entry,
}

impl Frame {
    pub fn is_users(&self) -> bool {
        self.function.is_users != 0
    }
}

/// A local's allocation, or a protected borrow. An empty slot is all zeros.
#[derive(Clone, Copy)]
pub struct Held {
    pub tag: Tag,
    is_protector: bool,
    counts_as_strong: bool,
}

/// The user's statement that is running.
#[inline(always)]
pub fn site() -> Site {
    let users = unsafe { CURRENT.get().as_ref().and_then(|frame| frame.users.as_ref()) };
    users.map_or(Site::NONE, |frame| Site::of(frame.site))
}

/// Innermost first.
pub fn calls() -> impl Iterator<Item = &'static Frame> {
    core::iter::successors(unsafe { CURRENT.get().as_ref() }, |frame| unsafe {
        frame.parent.as_ref()
    })
}

#[inline(always)]
pub fn hold_protected(tag: Tag, counts_as_strong: bool) {
    hold(Held { tag, is_protector: true, counts_as_strong });
}

#[inline(always)]
fn hold(held: Held) {
    threads::current().held.push(held);
    unsafe { (*CURRENT.get()).end_of_held += 1 };
}

/// The function's slots have been cleared, just past the end of what the thread holds.
#[inline(always)]
fn link(
    frame: *mut Frame,
    function: &'static Function,
    site: &'static SiteRecord,
    slots: u32,
    is_users: bool,
) {
    let (thread, parent) = (threads::current(), CURRENT.get());
    let first_held = thread.held.len() as u32;
    let inherited = unsafe { parent.as_ref() }.map_or(null(), |parent| parent.users);
    let users = if is_users { frame } else { inherited };
    let (end_of_held, segments) = (first_held + slots, thread.segments.len() as u32);
    let entry = outside::Entry::Checked;
    let record = Frame { site, function, parent, users, first_held, end_of_held, segments, entry };
    unsafe {
        frame.write(record);
        if slots != 0 {
            thread.held.set_len(end_of_held as usize);
        }
    }
    CURRENT.set(frame);
}

#[inline(always)]
fn has_overflowed(frame: *const Frame) -> bool {
    threads::current().stack.is_in_reserve(frame as usize)
}

pub fn push(frame: *mut Frame, function: &'static Function) {
    let (held, parent, slots) = (&mut threads::current().held, CURRENT.get(), function.slots);
    held.reserve(slots as usize + FEW_SLOTS);
    unsafe { held.as_mut_ptr().add(held.len()).write_bytes(0, slots as usize) };
    link(frame, function, function.header.follow(), slots, function.is_users != 0);
    if let Some(expected) = EXPECTED.as_mut().take().filter(|it| it.digest != function.signature) {
        CURRENT.set(parent);
        wrong_signature(function, expected);
    }
    if has_overflowed(frame) {
        stacks::overflow();
    }
}

#[cold]
fn wrong_signature(function: &Function, expected: &Signature) -> ! {
    let (name, believed) = (function.name.as_str(), expected.text.as_str());
    undefined!("`{name}` is called as `{believed}`, which does not match its own signature")
        .after("the function is declared here", Site::of(function.header.follow()))
        .raise()
}

/// Ends all that the thread holds, beyond the first `kept`.
#[inline(always)]
fn release(kept: u32) {
    while threads::current().held.len() > kept as usize {
        match threads::current().held.pop() {
            Some(held) if held.is_protector => aliasing::unprotect(held.tag, held.counts_as_strong),
            Some(held) if held.tag != Tag::NONE => end_local(held.tag),
            _ => {}
        }
    }
}

#[inline(never)]
fn end_local(root: Tag) {
    root.block.retire(root.shadow());
}

#[inline(never)]
pub fn pop(frame: &Frame) {
    release(frame.first_held);
    CURRENT.set(frame.parent);
}

// These are called more than any other. In the usual case they call nothing themselves, and so
// need save no registers.

/// The last arguments repeat the function's record, which is seldom in the processor's cache.
#[unsafe(no_mangle)]
extern "C" fn __limonite_enter(
    frame: *mut Frame,
    function: &'static Function,
    header: &'static SiteRecord,
    slots: usize,
    is_users: usize,
) {
    let held = &threads::current().held;
    let has_room = slots <= FEW_SLOTS && held.len() + FEW_SLOTS <= held.capacity();
    if !has_room || EXPECTED.get().is_some() || has_overflowed(frame) {
        return enter_slowly(frame, function);
    }
    unsafe { held.as_ptr().add(held.len()).cast_mut().write_bytes(0, FEW_SLOTS) };
    link(frame, function, header, slots as u32, is_users != 0);
    threads::tick();
}

/// For a function of the library that has no slots, as most have.
#[unsafe(no_mangle)]
extern "C" fn __limonite_enter_lightly(
    frame: *mut Frame,
    function: &'static Function,
    header: &'static SiteRecord,
) {
    if EXPECTED.get().is_some() || has_overflowed(frame) {
        return enter_slowly(frame, function);
    }
    link(frame, function, header, 0, false);
    threads::tick();
}

#[inline(never)]
fn enter_slowly(frame: *mut Frame, function: &'static Function) {
    push(frame, function);
    threads::tick();
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_leave(frame: *mut Frame) {
    let (frame, held) = (unsafe { &*frame }, &mut threads::current().held);
    while let Some(&last) = held.last().filter(|_| held.len() > frame.first_held as usize) {
        if last.tag != Tag::NONE {
            if !last.is_protector || last.tag.has(aliasing::GUESS) {
                return pop(frame);
            }
            aliasing::unprotect_known(last.tag, last.counts_as_strong);
        }
        held.pop();
    }
    CURRENT.set(frame.parent);
}

/// Control is back in a frame, from a panic or from unchecked code.
pub fn resume(frame: *mut Frame) {
    CURRENT.set(frame);
    release(unsafe { (*frame).end_of_held });
}

#[inline(always)]
fn slot(frame: *const Frame, index: u32) -> &'static mut Tag {
    &mut threads::current().held[unsafe { (*frame).first_held + index } as usize].tag
}

/// Gives a local new memory, among the `slack` more bytes than it needs at `start`.
#[unsafe(no_mangle)]
extern "C" fn __limonite_allocate(
    frame: *const Frame,
    index: usize,
    start: usize,
    size: usize,
    align: usize,
    slack: usize,
) -> Pair {
    __limonite_deallocate(frame, index);
    let block = new_local(start, size, align, slack);
    *slot(frame, index as u32) = block.root;
    Pair(block.root.shadow(), block.base as Shadow)
}

#[inline(always)]
fn new_local(start: usize, size: usize, align: usize, slack: usize) -> Block {
    let skip = if slack == 0 { 0 } else { threads::random() as usize % SLOT_ALIGN & !(align - 1) };
    Block::new(start + skip, size, align, Kind::Stack)
}

/// As `__limonite_allocate`, for a value that has no slot and needs memory for one statement.
#[unsafe(no_mangle)]
extern "C" fn __limonite_push_temporary(
    start: usize,
    size: usize,
    align: usize,
    slack: usize,
) -> Pair {
    let block = new_local(start, size, align, slack);
    hold(Held { tag: block.root, is_protector: false, counts_as_strong: false });
    Pair(block.root.shadow(), block.base as Shadow)
}

/// If a panic passes this by, the temporary ends with its frame.
#[unsafe(no_mangle)]
extern "C" fn __limonite_pop_temporary() {
    let frame = unsafe { &mut *CURRENT.get() };
    frame.end_of_held -= 1;
    release(frame.end_of_held);
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_deallocate(frame: *const Frame, index: usize) {
    let root = core::mem::replace(slot(frame, index as u32), Tag::NONE);
    if root != Tag::NONE {
        end_local(root);
    }
}

/// The function that is called next must have this signature.
#[unsafe(no_mangle)]
pub extern "C" fn __limonite_expect(signature: &'static Signature) {
    EXPECTED.set(Some(signature));
}

/// Comes before a call through a pointer. Gives `mode` if the function may be unchecked.
#[unsafe(no_mangle)]
extern "C" fn __limonite_call_pointer(
    tag: Shadow,
    address: usize,
    signature: &'static Signature,
    mode: usize,
) -> usize {
    let block = Tag::of(tag).block;
    if block.kind == Kind::Function && block.base == address {
        __limonite_expect(signature);
        return outside::CHECKED;
    }
    // C often gives a function's address as an integer, which is then transmuted.
    let is_bare = tag == PLAIN as Shadow;
    let pointer = Pointer::new(if is_bare { WILDCARD as Shadow } else { tag }, address);
    let is_unknown =
        matches!(pointer.shadow as Mark, FOREIGN | WILDCARD) && pointer.block(address).is_none();
    let is_exposed = !is_bare && outside::is_exposed_function(address);
    if !is_unknown || !(pointer.may_be_foreign() || is_exposed) {
        undefined!("a function pointer does not point to a function").raise();
    }
    mode
}
