//! The hash table behind the standard library's `HashMap` and `HashSet`.
//!
//! It is a SwissTable: open addressing, with one control byte for each slot, searched sixteen at a
//! time. Only the interface that std asks of the `hashbrown` crate is here. Its sizes and
//! probing are that crate's, so that with a fixed hasher a map iterates as it does under rustc.
//!
//! Whatever does not depend on the element type is in `group` and `control`, so that each map type
//! in a program costs the compiler as little as it can.
//!
//! Rust's pretty-printers for debuggers read a map by that crate's names: `table.table`, its
//! `ctrl`, `bucket_mask` and `items`, and the pair as the first argument of `table`'s type.

#![no_std]
#![feature(allocator_api, core_intrinsics, dropck_eyepatch, extend_one, repr_simd, rustc_attrs)]
#![allow(internal_features)]

extern crate alloc;

mod control;
mod group;
pub mod hash_map;
pub mod hash_set;
mod map_entry;
mod map_iter;
mod table;

use core::alloc::Layout;

pub enum TryReserveError {
    CapacityOverflow,
    AllocError { layout: Layout },
}
