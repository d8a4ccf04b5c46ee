//! The part of glibc's interface on x86-64 Linux that the standard library uses.
//!
//! tests/test_libc.py checks the constants, types and function signatures against the C headers.

#![no_std]
#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals)]

mod constants;
mod functions;
mod macros;
mod types;

pub use core::ffi::{
    c_char, c_int, c_long, c_longlong, c_schar, c_short, c_uchar, c_uint, c_ulong, c_ulonglong,
    c_ushort, c_void,
};

pub use constants::*;
pub use functions::*;
pub use macros::*;
pub use types::*;
