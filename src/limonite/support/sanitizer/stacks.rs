//! Threads' stacks, which are large enough for checked frames, and their overflows.
//!
//! Invariant: no checked frame is in use in the last fifth of a stack, its reserve. A frame that
//! starts there is reported as it is entered, and one that reaches past the end by its signal.

use alloc::vec::Vec;

use crate::report::Fault;
use crate::{Global, c, threads};

/// Stacks are made this many times as large as they would be. A large value has four bytes of marks
/// for each of its own, and is copied to a temporary at each use.
const FACTOR: usize = 40;
/// The library's default. A smaller stack may have been fitted to optimised code.
const LEAST_SIZE: usize = 2 << 20;
const PAGE: usize = 4096;
const SIGNAL_STACK: usize = 128 << 10;
const MOST_SPARE: usize = 16;

const RLIMIT_STACK: i32 = 3;
/// The system keeps at least this much free below the main thread's stack.
const SURE_MAIN_SIZE: usize = 120 << 20;
const GAP: usize = 2 << 20; // that it leaves between a stack and another mapping
const LARGEST_MAIN_SIZE: usize = 1 << 30;

const SIGSEGV: i32 = 11;

/// Mapping a stack anew, and its first use of each page, would cost more than a short thread does.
static SPARE: Global<Vec<Stack>> = Global::new(Vec::new());
static MAIN_SIGNAL_STACK: Global<[u8; SIGNAL_STACK]> = Global::new([0; _]);

/// All zeros for a thread that unchecked code has started.
#[derive(Clone, Copy, Default)]
pub struct Stack {
    pub end: usize, // its lowest address
    pub size: usize,
    reserve: usize,
}

impl Stack {
    fn new(end: usize, size: usize) -> Stack {
        Stack { end, size, reserve: size / 5 }
    }

    #[inline(always)]
    pub fn is_in_reserve(&self, address: usize) -> bool {
        address.wrapping_sub(self.end) < self.reserve
    }

    /// For a thread that would have had `asked` bytes. It gets less if addresses are scarce.
    pub fn take(asked: usize) -> Option<Stack> {
        let least = asked.max(LEAST_SIZE).checked_next_multiple_of(PAGE)?;
        [FACTOR, FACTOR / 8, 1].into_iter().find_map(|factor| {
            let size = least.checked_mul(factor)?;
            match SPARE.as_mut().iter().rposition(|stack| stack.size == size) {
                Some(index) => Some(SPARE.as_mut().remove(index)),
                None => Stack::map(size),
            }
        })
    }

    /// With a page below it that cannot be used.
    fn map(size: usize) -> Option<Stack> {
        const FOR_A_STACK: i32 = 0x2_4022; // and private, anonymous, and not reserved
        let whole = size.checked_add(PAGE)?;
        let start = unsafe { c::mmap(0, whole, c::READ_AND_WRITE, FOR_A_STACK, -1, 0) };
        (start != -1).then(|| {
            unsafe { c::mprotect(start as usize, PAGE, 0) };
            Stack::new(start as usize + PAGE, size)
        })
    }

    /// The system has said that its thread is gone.
    pub fn give_back(self) {
        if SPARE.as_mut().len() == MOST_SPARE {
            let oldest = SPARE.as_mut().remove(0);
            unsafe { c::munmap(oldest.end - PAGE, oldest.size + PAGE) };
        }
        SPARE.as_mut().push(self);
    }

    /// By its own thread. The end of the reserve is free for the handler of an overflow.
    pub fn prepare_for_overflow(&self) {
        handle_signals_at(self.end);
    }
}

fn handle_signals_at(start: usize) {
    unsafe { c::sigaltstack(&[start, 0, SIGNAL_STACK], core::ptr::null_mut()) };
}

#[cold]
pub fn overflow() -> ! {
    Fault::abort(format_args!("the stack has overflowed")).raise()
}

/// A function touches each page of its frame in turn, before it tells the run-time of its start.
extern "C" fn on_fault(signal: i32, details: &[usize; 3]) {
    let address = details[2];
    let has_overflowed = threads::own().is_some_and(|thread| {
        !thread.is_in_foreign_code && address.abs_diff(thread.stack.end) < thread.stack.reserve
    });
    if has_overflowed {
        overflow();
    }
    c::raise(signal); // which has its default effect again
}

fn watch_for_faults() {
    const ONCE_ON_ITS_OWN_STACK: i32 = 0x8800_0004_u32 as i32; // and with details
    let (handler, mut old) = (on_fault as *const () as usize, c::SignalAction::default());
    let action = c::SignalAction { handler, flags: ONCE_ON_ITS_OWN_STACK, ..old };
    unsafe { c::sigaction(SIGSEGV, core::ptr::null(), &mut old) };
    if old.handler == 0 {
        handle_signals_at(MAIN_SIGNAL_STACK.as_mut().as_mut_ptr() as usize);
        unsafe { c::sigaction(SIGSEGV, &action, &mut old) };
    }
}

/// Gives what the main thread's stack may reach, less what the arguments may have taken.
pub fn enlarge_main(top: usize) -> Stack {
    watch_for_faults();
    let mut limits = [0; 2];
    unsafe { c::getrlimit(RLIMIT_STACK, &mut limits) };
    let [usual, most] = limits;
    let mut wanted = usual.saturating_mul(FACTOR).min(LARGEST_MAIN_SIZE).min(most);
    if wanted > SURE_MAIN_SIZE && !is_unmapped(top - wanted - GAP, top - SURE_MAIN_SIZE) {
        wanted = SURE_MAIN_SIZE;
    }
    let is_larger = wanted > usual && unsafe { c::setrlimit(RLIMIT_STACK, &[wanted, most]) } == 0;
    let whole = if is_larger { wanted } else { usual };
    let size = (whole - (usual / 4).min(whole / 8)).min(LARGEST_MAIN_SIZE);
    Stack::new(top - size, size)
}

/// Below the main stack it then stays so, since new mappings go below the first.
fn is_unmapped(low: usize, high: usize) -> bool {
    const WITHOUT_REPLACING: i32 = 0x10_4022; // and private, anonymous, and not reserved
    let (start, size) = (low & !(PAGE - 1), high - low);
    let found = unsafe { c::mmap(start, size, 0, WITHOUT_REPLACING, -1, 0) };
    if found != -1 {
        unsafe { c::munmap(found as usize, size) };
    }
    found as usize == start
}
