//! What is known of a byte besides its value: whether it is initialised, and its provenance.
//!
//! A byte in memory has a `Mark`. A machine value has one `Shadow`, which stands for the marks of
//! all its bytes. Memory whose marks are null is all `FOREIGN`, unless a function says otherwise.

use core::slice;

use crate::tags::Tag;

/// One of the constants below, or a tag's shadow plus which byte of a pointer this is.
pub type Mark = u32;
/// One of the constants, the mark of a pointer's first byte or of a lone byte, or a `MIXED` note.
pub type Shadow = u64;

pub const UNINITIALISED: Mark = 0;
pub const PLAIN: Mark = 1;
/// Unchecked code wrote it, so it may be part of any pointer that such code could know.
pub const FOREIGN: Mark = 2;
/// The first byte of a pointer that was made from an integer.
pub const WILDCARD: Mark = 8;

const MIXED: Shadow = 1 << 32;
pub const POINTER_SIZE: usize = 8;

/// The shadows of a value that is held in two machine values.
#[repr(C)]
pub struct Pair(pub Shadow, pub Shadow);

#[inline(always)]
pub fn view<'a>(marks: *const Mark, size: usize) -> &'a [Mark] {
    unsafe { slice::from_raw_parts(marks, size) }
}

#[inline(always)]
pub fn fill(marks: *mut Mark, size: usize, mark: Mark) {
    // The usual sizes need no loop.
    unsafe {
        match size {
            8 => *marks.cast() = [mark; 8],
            4 => *marks.cast() = [mark; 4],
            1 => *marks = mark,
            _ => slice::from_raw_parts_mut(marks, size).fill(mark),
        }
    }
}

#[inline(always)]
pub fn is_initialised(marks: *const Mark, size: usize) -> bool {
    let all = |marks: &[Mark]| marks.iter().fold(true, |all, &mark| all & (mark != UNINITIALISED));
    match size {
        _ if marks.is_null() => true,
        8 => all(view(marks, 8)),
        4 => all(view(marks, 4)),
        1 => all(view(marks, 1)),
        _ => all(view(marks, size)),
    }
}

#[inline(always)]
fn of_pointer(first: Mark) -> [Mark; POINTER_SIZE] {
    core::array::from_fn(|index| first + index as Mark)
}

/// The provenance of a pointer with these marks, or `UNINITIALISED`.
#[inline(always)]
pub fn provenance(marks: *const Mark) -> Shadow {
    if marks.is_null() {
        return FOREIGN as Shadow;
    }
    let found: &[Mark; POINTER_SIZE] = unsafe { &*marks.cast() };
    let (first, mut differences) = (found[0] & !7, 0);
    for index in 0..POINTER_SIZE {
        differences |= found[index] ^ index as Mark ^ first;
    }
    if differences == 0 && first != UNINITIALISED {
        return found[0] as Shadow;
    }
    let mark = match found {
        _ if found.contains(&UNINITIALISED) => UNINITIALISED,
        _ if found.contains(&FOREIGN) => FOREIGN,
        _ => PLAIN,
    };
    mark as Shadow
}

/// Whether a machine value of a pointer's size is initialised, and all of one provenance or none.
#[inline(always)]
pub fn is_whole_pointer(shadow: Shadow) -> bool {
    shadow != UNINITIALISED as Shadow && shadow < MIXED
}

#[inline(always)]
pub fn summary(marks: *const Mark, size: usize) -> Shadow {
    let found = view(marks, size);
    let first = found[0];
    if first < WILDCARD {
        let is_even = |marks: &[Mark]| marks.iter().fold(0, |all, &mark| all | mark ^ first) == 0;
        let is_all_first = if size == 8 { is_even(view(marks, 8)) } else { is_even(found) };
        if is_all_first {
            return first as Shadow;
        }
    } else if size == 1 || (size == POINTER_SIZE && provenance(marks) == first as Shadow) {
        return first as Shadow;
    }
    mixed(found)
}

#[cold]
fn mixed(marks: &[Mark]) -> Shadow {
    let mut note = Tag::note();
    note.rare_mut().marks = marks.to_vec();
    MIXED | note.shadow()
}

/// The reverse of `summary`.
#[inline(always)]
pub fn spread(marks: *mut Mark, size: usize, shadow: Shadow) {
    if shadow < WILDCARD as Shadow || size == 1 {
        fill(marks, size, shadow as Mark);
    } else if shadow < MIXED && size == POINTER_SIZE {
        unsafe { *marks.cast() = of_pointer(shadow as Mark) };
    } else {
        spread_mixed(marks, size, shadow);
    }
}

#[cold]
fn spread_mixed(marks: *mut Mark, size: usize, shadow: Shadow) {
    match Tag::of(shadow).rare() {
        Some(note) if note.marks.len() == size => copy(marks, note.marks.as_ptr(), size),
        _ => fill(marks, size, FOREIGN), // the two sides of a call disagree about its size
    }
}

#[inline(always)]
pub fn copy(target: *mut Mark, source: *const Mark, size: usize) {
    unsafe { target.copy_from(source, size) }
}

// The memory of temporaries, which no pointer of the program reaches. There, null marks mean that
// the type has only numbers.

#[unsafe(no_mangle)]
extern "C" fn __limonite_summary(marks: *const Mark, size: usize) -> Shadow {
    summary(marks, size)
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_spread(marks: *mut Mark, size: usize, shadow: Shadow) {
    spread(marks, size, shadow);
}
