//! The functions on raw memory, and reading and writing descriptors.

use super::{NULL, argument, returning};
use crate::access::Pointer;
use crate::c;
use crate::operations::{__limonite_read_bytes as read_bytes, copy, read_string};
use crate::outside::{self, BLOCKING};
use crate::races::{self, IS_WATCHING};

/// A write of no more than this to a descriptor that is ready does not block.
const PIPE_BUF: usize = 4096;
const POLLOUT: i32 = 4;

fn move_bytes(target: usize, source: usize, size: usize, apart: Option<&str>) -> usize {
    copy(argument(1, source), argument(0, target), size, 1, apart);
    unsafe { (target as *mut u8).copy_from(source as _, size) };
    target
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_memcpy(target: usize, source: usize, size: usize) -> usize {
    move_bytes(target, source, size, Some("memcpy"))
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_memmove(target: usize, source: usize, size: usize) -> usize {
    move_bytes(target, source, size, None)
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_memset(target: usize, byte: i32, size: usize) -> usize {
    argument(0, target).reach_all(size, 1, true).write_plain(size);
    unsafe { (target as *mut u8).write_bytes(byte as u8, size) };
    target
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_memcmp(left: usize, right: usize, size: usize) -> i32 {
    read_bytes(argument(0, left).shadow, left, size);
    read_bytes(argument(1, right).shadow, right, size);
    unsafe { c::memcmp(left as _, right as _, size) }
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_strlen(text: usize) -> usize {
    read_string(argument(0, text), usize::MAX)
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_strnlen(text: usize, most: usize) -> usize {
    read_string(argument(0, text), most)
}

/// It reads no further than the byte that it finds.
#[unsafe(no_mangle)]
extern "C" fn __limonite_c_memchr(start: usize, byte: i32, size: usize) -> usize {
    let pointer = argument(0, start);
    let block = (size != 0).then(|| pointer.locate(1, "a read")).flatten();
    let readable = block.map_or(size, |block| size.min(block.end() - start));
    let found = (0..readable).find(|at| unsafe { *((start + at) as *const u8) } == byte as u8);
    read_bytes(pointer.shadow, start, found.map_or(size, |at| at + 1));
    returning(found.map_or(NULL, |at| Pointer::new(pointer.shadow, start + at)))
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_c_read(descriptor: i32, buffer: usize, size: usize) -> isize {
    let target = argument(1, buffer);
    target.reach_all(size, 1, true);
    let count = outside::call(BLOCKING, || unsafe { c::read(descriptor, buffer, size) });
    let filled = count.max(0) as usize;
    target.reach_all(filled, 1, true).write_plain(filled);
    count
}

/// It keeps its turn if it can, so that printing does not change the schedule.
#[unsafe(no_mangle)]
extern "C" fn __limonite_c_write(descriptor: i32, buffer: usize, size: usize) -> isize {
    read_bytes(argument(1, buffer).shadow, buffer, size);
    let write = || unsafe { c::write(descriptor, buffer, size) };
    if IS_WATCHING.get()
        && size <= PIPE_BUF
        && unsafe { c::poll(&mut [descriptor, POLLOUT], 1, 0) } == 1
    {
        races::release(outside::CLOCK.as_mut());
        return write();
    }
    outside::call(BLOCKING, write)
}
