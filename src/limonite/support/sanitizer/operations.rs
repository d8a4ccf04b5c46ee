//! The intrinsics on pointers and memory, and preconditions that checked code has tested itself.

use crate::access::Pointer;
use crate::c;
use crate::marks::{self, Shadow};
use crate::records::Text;
use crate::undefined;

#[unsafe(no_mangle)]
extern "C" fn __limonite_refuse_if(is_wrong: u8, message: &Text) {
    if is_wrong != 0 {
        undefined!("{}", message.as_str()).raise();
    }
}

fn extent(count: usize, stride: usize) -> usize {
    count.checked_mul(stride).filter(|&size| size <= isize::MAX as usize).unwrap_or_else(|| {
        undefined!("{count} values of {stride} bytes are more than `isize::MAX` bytes").raise()
    })
}

/// Arithmetic that must stay within the allocation.
#[unsafe(no_mangle)]
extern "C" fn __limonite_offset(
    tag: Shadow,
    address: usize,
    count: usize,
    stride: usize,
    is_signed: usize,
) {
    let is_in_range = is_signed != 0 || count as isize >= 0;
    match (count as isize).checked_mul(stride as isize).filter(|_| is_in_range) {
        Some(0) => {}
        Some(distance) => _ = Pointer::new(tag, address).locate(distance, "pointer arithmetic"),
        None => undefined!("pointer arithmetic goes more than `isize::MAX` bytes").raise(),
    }
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_distance(
    tag: Shadow,
    address: usize,
    origin_tag: Shadow,
    origin: usize,
    stride: usize,
    is_signed: usize,
) {
    if address < origin && is_signed == 0 {
        undefined!("`ptr_offset_from_unsigned` is given a pointer before its origin").raise();
    }
    let distance = address.wrapping_sub(origin) as isize;
    if distance != 0 {
        Pointer::new(origin_tag, origin).locate(distance, "a distance");
        Pointer::new(tag, address).locate(distance.wrapping_neg(), "a distance");
    }
    if stride == 0 || distance.unsigned_abs() % stride != 0 {
        undefined!("{distance} bytes are not a number of values of {stride} bytes").raise();
    }
}

pub fn require_apart(left: usize, right: usize, size: usize, name: &str) {
    if left.abs_diff(right) < size {
        undefined!("`{name}` is called on ranges that overlap").raise();
    }
}

/// Checks an untyped copy, and copies the marks. The caller copies the bytes.
pub fn copy(source: Pointer, target: Pointer, size: usize, align: usize, apart: Option<&str>) {
    let from = source.reach_all(size, align, false);
    if let Some(name) = apart {
        require_apart(source.address, target.address, size, name);
    }
    let to = target.reach_all(size, align, true);
    if from.marks.is_null() && from.block.is_read_only {
        to.write_plain(size);
    } else if size != 0 {
        to.write_marks(from.marks, size, from.block.has_pointers);
    }
}

/// `name` is that of an intrinsic whose ranges must not overlap.
#[unsafe(no_mangle)]
extern "C" fn __limonite_copy(
    source_tag: Shadow,
    source: usize,
    target_tag: Shadow,
    target: usize,
    count: usize,
    stride: usize,
    align: usize,
    name: &Text,
) {
    let overlaps = source.abs_diff(target) < count.wrapping_mul(stride);
    let apart = overlaps.then(|| name.as_str()).filter(|name| !name.is_empty());
    copy(
        Pointer::new(source_tag, source),
        Pointer::new(target_tag, target),
        extent(count, stride),
        align,
        apart,
    );
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_fill(
    tag: Shadow,
    address: usize,
    count: usize,
    stride: usize,
    align: usize,
) {
    let size = extent(count, stride);
    Pointer::new(tag, address).reach_all(size, align, true).write_plain(size);
}

/// Bytes that are used as numbers.
#[unsafe(no_mangle)]
pub extern "C" fn __limonite_read_bytes(tag: Shadow, address: usize, size: usize) {
    Pointer::new(tag, address).reach_all(size, 1, false).require_initialised(size);
}

/// Reads a C string of at most `most` bytes, and gives its length.
pub fn read_string(text: Pointer, most: usize) -> usize {
    let block = (most != 0).then(|| text.locate(1, "a read")).flatten();
    let length = unsafe {
        c::strnlen(text.address, block.map_or(most, |it| most.min(it.end() - text.address)))
    };
    __limonite_read_bytes(text.shadow, text.address, most.min(length + 1));
    length
}

// The marks of temporaries.

#[unsafe(no_mangle)]
extern "C" fn __limonite_fill_marks(target: *mut marks::Mark, size: usize, mark: usize) {
    marks::fill(target, size, mark as marks::Mark);
}
