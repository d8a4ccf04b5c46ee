//! The foreign functions that the run-time answers itself, because it knows just what they do.
//!
//! Each is `__limonite_c_NAME`, is called as a checked function is, and is listed in
//! `codegen/sanitize/foreign.py`. The memory that it is given stays checked.

pub mod heap;
mod memory;
mod signals;
pub mod threads;

use crate::access::Pointer;
use crate::frames::PASSED;
use crate::marks::{PLAIN, Shadow};

/// The machine argument at `index`, which is `address`.
#[inline(always)]
fn argument(index: usize, address: usize) -> Pointer {
    Pointer::new(PASSED.as_mut()[index], address)
}

#[inline(always)]
fn returning(pointer: Pointer) -> usize {
    PASSED.as_mut()[0] = pointer.shadow;
    pointer.address
}

const NULL: Pointer = Pointer { shadow: PLAIN as Shadow, address: 0 };

/// Writes a number, or a struct of them, for the program.
fn put<T>(target: Pointer, value: T) {
    target.reach_all(size_of::<T>(), align_of::<T>(), true).write_plain(size_of::<T>());
    unsafe { (target.address as *mut T).write(value) };
}

/// The reverse of `put`.
fn get<T>(source: Pointer) -> T {
    source.reach_all(size_of::<T>(), align_of::<T>(), false).require_initialised(size_of::<T>());
    unsafe { (source.address as *const T).read() }
}
