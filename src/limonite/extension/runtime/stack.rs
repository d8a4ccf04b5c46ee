//! Turning recursion that is too deep into a panic, before it overflows the stack.
//!
//! Invariant: this needs no GIL. The compiler calls `check_stack` first in each recursive function
//! of the user's crate; see `mir/passes/stack_checks.py`.

use std::ffi::c_int;

/// What is left for the panic, and for the functions that have no check.
const RESERVE: usize = 256 << 10;
/// glibc keeps a word here, in each thread's control block, for the limit of its stack. Reading it
/// is one instruction, where a thread-local of a shared library is a call.
const LIMIT_OFFSET: usize = 0x70;
const UNKNOWN: usize = 0;
const NO_LIMIT: usize = 1;

extern "C" {
    #[link_name = "llvm.thread.pointer.p0"]
    fn control_block() -> *mut u8;
    #[link_name = "llvm.addressofreturnaddress.p0"]
    fn start_of_frame() -> *mut u8;
    #[link_name = "llvm.stacksave.p0"]
    fn end_of_frame() -> *mut u8;

    fn pthread_self() -> usize;
    fn pthread_getattr_np(thread: usize, attributes: *mut [usize; 8]) -> c_int;
    fn pthread_attr_getstack(
        attributes: *mut [usize; 8],
        low: *mut usize,
        size: *mut usize,
    ) -> c_int;
    fn pthread_attr_destroy(attributes: *mut [usize; 8]) -> c_int;
}

#[inline(always)]
unsafe fn limit() -> *mut usize {
    control_block().add(LIMIT_OFFSET).cast()
}

/// There must be room for one more frame like the caller's, which is made before its own check.
/// A frame that is further below the limit is on another stack, such as a coroutine's.
#[lang = "check_stack"]
#[inline(always)]
#[track_caller]
pub fn check_stack() {
    unsafe {
        let end = end_of_frame() as usize;
        let size = (start_of_frame() as usize).wrapping_sub(end);
        let next_end = end.wrapping_sub(size);
        if (*limit()).wrapping_sub(next_end) < RESERVE.wrapping_add(size) {
            too_deep()
        }
    }
}

#[cold]
#[inline(never)]
#[track_caller]
unsafe fn too_deep() -> ! {
    *limit() = UNKNOWN; // destructors may recurse while the panic unwinds
    panic!("the recursion is too deep for the thread's stack")
}

/// Comes before each call that may recurse.
#[inline]
pub(crate) unsafe fn watch_stack() {
    if *limit() == UNKNOWN {
        *limit() = find_limit();
    }
}

#[cold]
#[inline(never)]
unsafe fn find_limit() -> usize {
    if std::thread::panicking() {
        return UNKNOWN;
    }
    let (mut attributes, mut low, mut size) = ([0; 8], 0, 0);
    if pthread_getattr_np(pthread_self(), &mut attributes) == 0 {
        pthread_attr_getstack(&mut attributes, &mut low, &mut size);
        pthread_attr_destroy(&mut attributes);
    }
    if size >= 4 * RESERVE {
        low + RESERVE
    } else {
        NO_LIMIT
    }
}
