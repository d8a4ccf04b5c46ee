//! Writing out an unfinished line of `print!`. No Rust `main` ends, so nothing else would.
//!
//! Invariant: this needs no GIL, and ends even if a thread keeps standard output locked for ever.

use std::ffi::{c_int, c_void};
use std::io::Write;
use std::ptr::null_mut;

const PATIENCE_SECONDS: i64 = 2;

type Work = extern "C" fn(*mut c_void) -> *mut c_void;

extern "C" {
    fn pthread_create(
        thread: *mut usize,
        attributes: *mut c_void,
        work: Work,
        data: *mut c_void,
    ) -> c_int;
    fn pthread_timedjoin_np(thread: usize, result: *mut c_void, until: *const [i64; 2]) -> c_int;
    fn time(copy: *mut i64) -> i64;
}

extern "C" fn flush_now(nothing: *mut c_void) -> *mut c_void {
    _ = std::io::stdout().flush();
    nothing
}

pub extern "C" fn flush() {
    let mut thread = 0;
    unsafe {
        if pthread_create(&mut thread, null_mut(), flush_now, null_mut()) == 0 {
            pthread_timedjoin_np(thread, null_mut(), &[time(null_mut()) + PATIENCE_SECONDS, 0]);
        }
    }
}
