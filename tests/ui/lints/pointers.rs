#![deny(warnings)]
#![allow(unused, deprecated)]

use std::mem::{self, MaybeUninit};
use std::ptr;
use std::sync::atomic::{fence, AtomicU8, Ordering};

fn dig() {}

unsafe fn nulls(depth: &u8, raw: *const u8) {
    ptr::read::<u8>(ptr::null()); //~ ERROR invalid_null_arguments
    ptr::read::<()>(ptr::null());
    let nowhere = ptr::null::<u8>();
    std::slice::from_raw_parts(nowhere, 0); //~ ERROR invalid_null_arguments
    (depth as *const u8).is_null(); //~ ERROR useless_ptr_null_checks
    raw.is_null();
}

fn comparisons(left: *const [u8], right: *const [u8], tool: fn()) {
    left == right; //~ ERROR ambiguous_wide_pointer_comparisons
    left as *const u8 == right as *const u8;
    tool == dig; //~ ERROR unpredictable_function_pointer_comparisons
    dig as usize; //~ ERROR function_casts_as_integer
    tool as usize;
    println!("{:p}", &dig); //~ ERROR function_item_references
}

unsafe fn hidden_references(seam: *const [u8], pair: *const (u8, u8)) {
    (*seam).len(); //~ ERROR dangerous_implicit_autorefs
    (&*seam).len();
    (*pair).0;
}

unsafe fn values(address: usize) {
    mem::zeroed::<(u8, &u8)>(); //~ ERROR invalid_value
    mem::zeroed::<Option<&u8>>();
    MaybeUninit::<bool>::uninit().assume_init(); //~ ERROR invalid_value
    MaybeUninit::<[MaybeUninit<u8>; 4]>::uninit().assume_init();
    mem::transmute::<usize, *const u8>(address); //~ ERROR integer_to_ptr_transmutes
    std::str::from_utf8(b"ore\xff"); //~ ERROR invalid_from_utf8
    std::str::from_utf8_unchecked(&[0xc3]); //~ ERROR invalid_from_utf8_unchecked
    std::str::from_utf8(b"ore");
}

fn orderings(count: &AtomicU8) {
    count.load(Ordering::Release); //~ ERROR invalid_atomic_ordering
    count.store(1, Ordering::Acquire); //~ ERROR invalid_atomic_ordering
    count.compare_exchange(0, 1, Ordering::AcqRel, Ordering::Release); //~ ERROR invalid_atomic_ordering
    fence(Ordering::Relaxed); //~ ERROR invalid_atomic_ordering
    count.swap(1, Ordering::AcqRel);
    count.load(Ordering::Acquire);
}

fn main() {}
