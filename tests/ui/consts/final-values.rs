// What a constant may do on its way, and what its final value may hold.
#![allow(invalid_reference_casting)]
use std::cell::Cell;
use std::mem::transmute;

enum Never {}

const THROUGH_SHARED: () = unsafe {
    let mut depth = 0;
    *(&depth as *const i32 as *mut i32) = 1; //~ ERROR E0080
};
const THROUGH_CELL: i32 = unsafe {
    let depth = Cell::new(0);
    *(&depth as *const Cell<i32> as *mut i32) = 1;
    depth.into_inner()
};
const FROZEN_CELL: &Cell<i32> = unsafe { transmute(&1_i32) }; //~ ERROR `UnsafeCell`
const NO_CELL: &Option<Cell<i32>> = &None;
const NONE_OF_THEM: &[Never] = unsafe { transmute((1_usize, 0_usize)) };
const ONE_OF_THEM: &[Never] = unsafe { transmute((1_usize, 1_usize)) }; //~ ERROR E0080
const DANGLING: *const u8 = { //~ ERROR holds a dangling pointer
    let grade = 1;
    &raw const grade
};
static ITSELF: () = ITSELF; //~ ERROR its own initialiser

const ENDLESS: () = loop {}; //~ ERROR long_running_const_eval

const fn deeper<T>() {
    const { deeper::<&T>() } //~ ERROR need one another
}
const DEEPEST: () = deeper::<u8>();

// What is never reached is never refused.
const SKIPPED: u8 = if THROUGH_CELL == 1 { 1 } else { unsafe { *std::ptr::dangling() } };

fn main() {}
