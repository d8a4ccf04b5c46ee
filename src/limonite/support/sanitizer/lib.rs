//! The run-time of `-Zsanitizer=undefined`: the shadow state that checked code consults.
//!
//! The compiler decides what is checked where, and describes types and the aliasing models as
//! data (`records`). `codegen/sanitize/runtime.py` lists the functions that checked code calls.
//!
//! Invariant: one thread at a time runs checked code (see `threads`), and only that thread touches
//! the shadow state. Where the state is coarser than the interpreter's, it allows more, never less.

#![no_std]
#![feature(thread_local)]

extern crate alloc;

mod access;
mod aliasing;
mod atomics;
mod blocks;
mod c;
mod changes;
mod collect;
mod frames;
mod globals;
mod marks;
mod operations;
mod outside;
mod pool;
mod process;
mod races;
mod range_map;
mod records;
mod report;
mod stacks;
mod stand_ins;
mod table;
mod tags;
mod threads;
mod values;

use core::cell::UnsafeCell;

/// A variable of the thread whose turn it is.
#[repr(transparent)]
pub struct Global<T>(UnsafeCell<T>);

unsafe impl<T> Sync for Global<T> {}

impl<T> Global<T> {
    pub const fn new(value: T) -> Self {
        Global(UnsafeCell::new(value))
    }

    #[inline(always)]
    pub fn as_mut(&self) -> &mut T {
        unsafe { &mut *self.0.get() }
    }

    #[inline(always)]
    pub fn set(&self, value: T) {
        *self.as_mut() = value;
    }
}

impl<T: Copy> Global<T> {
    #[inline(always)]
    pub fn get(&self) -> T {
        *self.as_mut()
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    report::Fault::new("internal error in the sanitizer", format_args!("{info}")).raise()
}
