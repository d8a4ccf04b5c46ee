//! What C's headers define as macros, and the C library therefore does not export.

use core::ffi::{c_int, c_uchar, c_uint, c_void};
use core::ptr::null_mut;

use crate::types::{cmsghdr, cpu_set_t, dev_t, msghdr, pid_t, siginfo_t};

// A wait status holds the ending signal in its low seven bits, and a code in its second byte.

#[inline]
pub const fn WTERMSIG(status: c_int) -> c_int {
    status & 0x7F
}

#[inline]
pub const fn WEXITSTATUS(status: c_int) -> c_int {
    (status >> 8) & 0xFF
}

#[inline]
pub const fn WSTOPSIG(status: c_int) -> c_int {
    WEXITSTATUS(status)
}

#[inline]
pub const fn WIFEXITED(status: c_int) -> bool {
    WTERMSIG(status) == 0
}

#[inline]
pub const fn WIFSIGNALED(status: c_int) -> bool {
    WTERMSIG(status) != 0 && WTERMSIG(status) != 0x7F
}

#[inline]
pub const fn WIFSTOPPED(status: c_int) -> bool {
    status & 0xFF == 0x7F
}

#[inline]
pub const fn WIFCONTINUED(status: c_int) -> bool {
    status == 0xFFFF
}

#[inline]
pub const fn WCOREDUMP(status: c_int) -> bool {
    status & 0x80 != 0
}

// A control message is a header and then data, padded to a whole word.

const HEADER_SIZE: usize = size_of::<cmsghdr>();

#[inline]
const fn padded(size: usize) -> usize {
    size.wrapping_add(7) & !7
}

#[inline]
pub const unsafe fn CMSG_LEN(data_size: c_uint) -> c_uint {
    HEADER_SIZE as c_uint + data_size
}

#[inline]
pub const unsafe fn CMSG_SPACE(data_size: c_uint) -> c_uint {
    (HEADER_SIZE + padded(data_size as usize)) as c_uint
}

#[inline]
pub unsafe fn CMSG_DATA(header: *const cmsghdr) -> *mut c_uchar {
    unsafe { header.add(1) as *mut c_uchar }
}

#[inline]
pub unsafe fn CMSG_FIRSTHDR(message: *const msghdr) -> *mut cmsghdr {
    let message = unsafe { &*message };
    if message.msg_controllen < HEADER_SIZE { null_mut() } else { message.msg_control.cast() }
}

pub unsafe fn CMSG_NXTHDR(message: *const msghdr, header: *const cmsghdr) -> *mut cmsghdr {
    let (message, size) = unsafe { (&*message, (*header).cmsg_len) };
    let left = message.msg_control.addr() + message.msg_controllen - header.addr();
    if size < HEADER_SIZE || size > left || padded(size) + HEADER_SIZE > left {
        return null_mut();
    }
    unsafe { header.byte_add(padded(size)).cast_mut() }
}

pub unsafe fn CPU_COUNT(cpus: &cpu_set_t) -> c_int {
    let mut count = 0;
    for word in &cpus._bits {
        count += word.count_ones();
    }
    count as c_int
}

#[inline]
pub const fn makedev(major: c_uint, minor: c_uint) -> dev_t {
    let (major, minor) = (major as dev_t, minor as dev_t);
    (major & !0xFFF) << 32 | (minor & !0xFF) << 12 | (major & 0xFFF) << 8 | minor & 0xFF
}

// The details are a union: a fault's address, or a child's id, user and status.
impl siginfo_t {
    #[inline]
    pub unsafe fn si_addr(&self) -> *mut c_void {
        self._details[0] as *mut c_void
    }

    #[inline]
    pub unsafe fn si_pid(&self) -> pid_t {
        self._details[0] as pid_t
    }

    #[inline]
    pub unsafe fn si_status(&self) -> c_int {
        self._details[1] as c_int
    }
}
