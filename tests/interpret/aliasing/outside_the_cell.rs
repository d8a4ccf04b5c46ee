//@ models: stacked tree
use std::cell::Cell;

#[repr(C)]
struct Mixed(Cell<u8>, u8);

fn main() {
    let mixed = Mixed(Cell::new(0), 0);
    let start = std::ptr::from_ref(&mixed).cast::<u8>().cast_mut();
    unsafe { *start = 1 };
    unsafe { *start.add(1) = 1 }; //~ ERROR may only read
}
