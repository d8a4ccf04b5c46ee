//@ models: stacked tree
use std::cell::Cell;
use std::mem::{ManuallyDrop, MaybeUninit};

fn main() {
    // A pointer keeps its provenance when it is copied byte by byte.
    let (source, mut target): (*const u8, *const u8) = (&7, std::ptr::null());
    let from = (&raw const source).cast::<MaybeUninit<u8>>();
    let to = (&raw mut target).cast::<MaybeUninit<u8>>();
    for index in 0..size_of::<usize>() {
        unsafe { *to.add(index) = *from.add(index) };
    }
    assert_eq!(unsafe { *target }, 7);

    // No bytes need no provenance.
    unsafe { std::ptr::dangling_mut::<()>().write(()) };

    // Shared borrows of a cell may take turns, and a two-phase borrow allows reads.
    let cell = Cell::new(1);
    let (first, second) = (&cell, &cell);
    first.set(second.get() + 1);
    second.set(first.get() + 1);
    let mut lengths = vec![cell.get()];
    lengths.push(lengths.len());
    assert_eq!(lengths, [3, 1]);

    // What a `ManuallyDrop` holds may dangle.
    let mut emptied = ManuallyDrop::new(Box::new(1));
    unsafe { ManuallyDrop::drop(&mut emptied) };
    std::mem::forget(emptied);

    // Memory that a static leads to is not leaked.
    static mut KEPT: *mut u8 = std::ptr::null_mut();
    unsafe { KEPT = Box::into_raw(Box::new(1)) };
}
