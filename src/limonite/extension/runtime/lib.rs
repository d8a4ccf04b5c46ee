//! What generated extension modules share: conversions, borrows, errors and the module's start.
//!
//! Invariant: every function here is called with the GIL held, unless it says otherwise; that is
//! what `unsafe` asks of a caller. A failure is a Python exception that unwinds, as a panic does,
//! up to `call::run`. So the glue has no error paths, and what it holds is released by `Drop`.

#![feature(alloc_error_hook, lang_items, link_llvm_intrinsics, panic_can_unwind)]

#[macro_use]
mod object;

mod buffers;
mod call;
mod classes;
mod collections;
mod failures;
mod ffi;
mod holds;
mod iteration;
mod loans;
mod module;
mod output;
mod protocols;
mod scalars;
mod stack;
mod threads;

pub use {
    buffers::*, call::*, classes::*, collections::*, holds::*, iteration::*, loans::*, module::*,
    object::*, output::*, protocols::*, scalars::*, threads::*,
};
