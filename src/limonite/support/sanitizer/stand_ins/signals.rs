//! Signal handlers that checked code installs.
//!
//! Invariant: a handler never interrupts checked code or the run-time, whose state may be half
//! changed. A signal that would is handled by a thread of its own, as if it had been sent to that.

use core::sync::atomic::{AtomicU64, AtomicUsize, Ordering::*};

use super::argument;
use crate::{Global, c, outside, threads};

const SIGNALS: usize = 65;
const SA_RESTART: i32 = 0x1000_0000;
const LAST_SPECIAL_HANDLER: usize = 1; // after `SIG_DFL` comes `SIG_IGN`
const FAULTS: [i32; 5] = [4, 5, 7, 8, 11]; // their thread cannot go on until they are handled

type Handler = extern "C" fn(i32, *const [u64; 16], usize);

static HANDLERS: [AtomicUsize; SIGNALS] = [const { AtomicUsize::new(0) }; _];
static PENDING: AtomicU64 = AtomicU64::new(0);
static DETAILS: Global<[[u64; 16]; SIGNALS]> = Global::new([[0; _]; _]);
static SEMAPHORE: Global<[usize; 4]> = Global::new([0; _]);
static HAS_THREAD: Global<bool> = Global::new(false);

fn handle(signal: i32, details: *const [u64; 16], context: usize) {
    let handler: Handler = unsafe { core::mem::transmute(HANDLERS[signal as usize].load(Acquire)) };
    handler(signal, details, context);
}

extern "C" fn receive(signal: i32, details: *const [u64; 16], context: usize) {
    if FAULTS.contains(&signal) || threads::own().is_none_or(|thread| thread.is_in_foreign_code) {
        return handle(signal, details, context);
    }
    DETAILS.as_mut()[signal as usize] = unsafe { *details };
    PENDING.fetch_or(1 << (signal - 1), Release);
    c::keeping_errno(|| unsafe { c::sem_post(SEMAPHORE.as_mut()) });
}

extern "C" fn serve(_: usize) -> usize {
    loop {
        unsafe { c::sem_wait(SEMAPHORE.as_mut()) };
        let pending = PENDING.swap(0, Acquire);
        for signal in (1..SIGNALS).filter(|signal| pending >> (signal - 1) & 1 != 0) {
            handle(signal as i32, &DETAILS.as_mut()[signal], 0);
        }
    }
}

fn install(signal: i32, action: Option<c::SignalAction>, old: *mut c::SignalAction) -> i32 {
    const SA_SIGINFO: i32 = 4;
    let Some(known) = HANDLERS.get(signal as usize) else {
        c::set_errno(c::EINVAL);
        return -1;
    };
    let (before, mut action) = (known.load(Relaxed), action);
    if let Some(action) = action.as_mut().filter(|action| action.handler > LAST_SPECIAL_HANDLER) {
        outside::open();
        known.store(action.handler, Release);
        (action.handler, action.flags) = (receive as Handler as usize, action.flags | SA_SIGINFO);
        if !core::mem::replace(HAS_THREAD.as_mut(), true) {
            unsafe { c::pthread_create(&mut 0, core::ptr::null(), serve, 0) };
        }
    }
    let error =
        unsafe { c::sigaction(signal, action.as_ref().map_or(core::ptr::null(), |it| it), old) };
    if let Some(old) =
        unsafe { old.as_mut() }.filter(|old| old.handler == receive as Handler as usize)
    {
        old.handler = before;
    }
    error
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_sigaction(
    signal: i32,
    action: *const c::SignalAction,
    old: *mut c::SignalAction,
) -> i32 {
    outside::share(argument(2, old as usize).shadow);
    install(signal, unsafe { action.as_ref() }.copied(), old)
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_signal(signal: i32, handler: usize) -> usize {
    let mut old = c::SignalAction::default();
    let action = c::SignalAction { handler, flags: SA_RESTART, ..old };
    crate::frames::PASSED.as_mut()[0] = crate::marks::FOREIGN as _;
    if install(signal, Some(action), &mut old) == 0 { old.handler } else { usize::MAX }
}
