//! Slices that borrow the memory of a Python buffer.
//!
//! Invariant: no byte is in a mutable slice and in another at once, whichever calls, threads and
//! modules have borrowed them.

use crate::collections::{to_vec, Reader};
use crate::failures::{propagate, throw};
use crate::ffi::*;
use crate::holds::Holds;
use crate::module::helper;
use crate::object::*;
use crate::scalars::{from_str, from_u64};
use std::ptr::null_mut;
use std::slice::{from_raw_parts, from_raw_parts_mut};

/// What a slice holds: a number or a `bool`, or an array of them.
pub struct Element {
    /// Of the number's type.
    pub name: &'static str,
    /// The letters of the `struct` module that stand for its kind of number.
    pub letters: &'static [u8],
    pub size: usize,
    /// The array's length; 0 without one.
    pub width: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Read,
    Write,
    /// A buffer that does not suit is then read item by item.
    Copy,
}

/// The first of the shared regions, and the first of the mutable ones.
static REGIONS: Global<*mut [*mut Region; 2]> = Global::unset();

#[repr(C)]
struct Region {
    next: *mut Region,
    start: usize,
    end: usize,
    /// The list that it is in.
    first: *mut *mut Region,
}

impl Drop for Region {
    fn drop(&mut self) {
        let mut link = self.first;
        unsafe {
            while !(*link).is_null() {
                if *link == self {
                    return *link = self.next;
                }
                link = &raw mut (**link).next;
            }
        }
    }
}

unsafe fn overlaps(mut region: *const Region, start: usize, end: usize) -> bool {
    while !region.is_null() && ((*region).end <= start || end <= (*region).start) {
        region = (*region).next;
    }
    !region.is_null()
}

unsafe fn reserve(holds: &Holds, start: usize, length: usize, is_mutable: bool) {
    if REGIONS.0.get().is_null() {
        let dict = PyInterpreterState_GetDict(PyInterpreterState_Get());
        let memory = Owned::share(common_memory(dict, c"limonite regions 1"));
        REGIONS.0.set(PyByteArray_AsString(memory.give_away()).cast());
    }
    let ([shared, mutable], end) = (*REGIONS.0.get(), start + length);
    if overlaps(mutable, start, end) || (is_mutable && overlaps(shared, start, end)) {
        raise!(PyExc_ValueError, c"it overlaps memory that is borrowed, and one borrow is mutable")
    }
    let first = REGIONS.0.get().cast::<*mut Region>().add(is_mutable as usize);
    *first = holds.keep(Region { next: *first, start, end, first });
}

struct View(Buffer);

impl Drop for View {
    fn drop(&mut self) {
        unsafe { PyBuffer_Release(&mut self.0) } // nothing, if it was never filled
    }
}

unsafe fn has_elements(buffer: &Buffer, element: &Element) -> bool {
    let mut format = if buffer.format.is_null() { c"B".as_ptr() } else { buffer.format };
    if matches!(*format as u8, b'@' | b'=' | b'<') {
        format = format.add(1);
    }
    let mut letters = element.letters;
    while let [letter, rest @ ..] = letters {
        if *letter == *format as u8 {
            return *format.add(1) == 0 && buffer.item_size == element.size;
        }
        letters = rest;
    }
    false
}

/// Why it cannot be a slice, as `prelude.py` knows the reasons.
unsafe fn fault_of(buffer: &Buffer, element: &Element, purpose: Purpose) -> Option<&'static str> {
    let dimensions = buffer.dimensions as usize;
    Some(if !has_elements(buffer, element) {
        "element"
    } else if purpose == Purpose::Write && buffer.is_read_only != 0 {
        "read-only"
    } else if element.width > 0
        && (dimensions < 2 || *buffer.shape.add(dimensions - 1) != element.width)
    {
        "width"
    } else if purpose == Purpose::Copy && dimensions != 1 + (element.width > 0) as usize {
        "width"
    } else if PyBuffer_IsContiguous(buffer, b'C' as _) == 0 {
        "order"
    } else if buffer.length > 0 && buffer.start as usize & (element.size - 1) != 0 {
        "alignment"
    } else if matches!(element.letters, b"?") && !has_only_bools(buffer) {
        "bool"
    } else {
        return None;
    })
}

unsafe fn has_only_bools(buffer: &Buffer) -> bool {
    let (mut bits, mut index) = (0, 0);
    while index < buffer.length {
        bits |= *buffer.start.add(index);
        index += 1;
    }
    bits <= 1
}

/// Its start, and its length in bytes. The start is null if the items are to be read one by one.
unsafe fn borrow(
    holds: &Holds,
    object: Object,
    element: &Element,
    purpose: Purpose,
) -> (*mut u8, usize) {
    if PyObject_CheckBuffer(object) == 0 {
        if purpose == Purpose::Write {
            expected(c"a writable buffer, such as an array or a bytearray", object)
        }
        return (null_mut(), 0);
    }
    let View(buffer) = holds.keep(View(std::mem::zeroed())); // it may point into itself
    if PyObject_GetBuffer(object, buffer, PyBUF_RECORDS_RO) < 0 {
        if purpose != Purpose::Copy {
            propagate()
        }
        PyErr_Clear();
        return (null_mut(), 0);
    }
    if let Some(fault) = fault_of(buffer, element, purpose) {
        if purpose == Purpose::Copy {
            return (null_mut(), 0);
        }
        let (fault, name) = (from_str(fault), from_str(element.name));
        throw(helper(c"unfit_buffer", &[object, fault.0, name.0, from_u64(element.width as u64).0]))
    }
    if buffer.length == 0 {
        return (element.size as *mut u8, 0);
    }
    reserve(holds, buffer.start as usize, buffer.length, purpose == Purpose::Write);
    (buffer.start, buffer.length)
}

/// What is not a buffer, such as a list, is copied.
pub unsafe fn to_slice<'h, T>(
    holds: &'h Holds,
    object: Object,
    element: &Element,
    read: Reader<'h, T>,
) -> &'h [T] {
    match borrow(holds, object, element, Purpose::Read) {
        (start, _) if start.is_null() => holds.keep(to_vec(holds, object, read)),
        (start, length) => from_raw_parts(start.cast(), length / size_of::<T>()),
    }
}

pub unsafe fn to_mut_slice<'h, T>(
    holds: &'h Holds,
    object: Object,
    element: &Element,
) -> &'h mut [T] {
    let (start, length) = borrow(holds, object, element, Purpose::Write);
    from_raw_parts_mut(start.cast(), length / size_of::<T>())
}

pub unsafe fn to_numbers<'h, T: Copy>(
    holds: &'h Holds,
    object: Object,
    element: &Element,
    read: Reader<'h, T>,
) -> Vec<T> {
    let while_copying = Holds::new();
    match borrow(&while_copying, object, element, Purpose::Copy) {
        (start, _) if start.is_null() => to_vec(holds, object, read),
        (start, length) => from_raw_parts(start.cast::<T>(), length / size_of::<T>()).to_vec(),
    }
}

/// A list whose items are to be replaced. It is borrowed as a buffer would be, by its address.
pub unsafe fn borrow_list(holds: &Holds, object: Object) -> Object {
    if !is_kind_of(object, Py_TPFLAGS_LIST_SUBCLASS) {
        expected(c"a list", object)
    }
    reserve(holds, object as usize, 1, true);
    object
}
