//! What the run-time needs of the C library, on x86-64 Linux.

pub const EINTR: i32 = 4;
pub const EAGAIN: i32 = 11;
pub const EINVAL: i32 = 22;
pub const ENOMEM: i32 = 12;
pub const ETIMEDOUT: i32 = 110;
pub const SYS_FUTEX: usize = 202;
pub const FUTEX_WAKE: usize = 1;
pub const FUTEX_WAIT_BITSET: usize = 9;
pub const FUTEX_PRIVATE: usize = 128;
pub const CLOCK_MONOTONIC: i32 = 1;
pub const READ_AND_WRITE: i32 = 3;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Timespec {
    pub seconds: i64,
    pub nanoseconds: i64,
}

/// `pthread_attr_t`.
pub type Attributes = [usize; 7];
pub type Destructor = unsafe extern "C" fn(usize);

unsafe extern "C" {
    pub safe fn __errno_location() -> *mut i32;
    pub safe fn _exit(status: i32) -> !;
    pub safe fn exit(status: i32) -> !;
    pub safe fn fork() -> i32;
    pub safe fn sched_yield() -> i32;
    pub fn syscall(number: usize, ...) -> isize;
    pub fn dlsym(library: isize, name: *const core::ffi::c_char) -> usize;
    pub fn clock_gettime(clock: i32, time: *mut Timespec) -> i32;
    pub fn getrlimit(resource: i32, limits: *mut [usize; 2]) -> i32;
    pub fn setrlimit(resource: i32, limits: *const [usize; 2]) -> i32;
    pub fn poll(descriptors: *mut [i32; 2], count: usize, milliseconds: i32) -> i32;
    pub fn read(descriptor: i32, buffer: usize, size: usize) -> isize;
    pub fn write(descriptor: i32, buffer: usize, size: usize) -> isize;

    pub safe fn malloc(size: usize) -> usize;
    pub safe fn calloc(count: usize, size: usize) -> usize;
    pub fn posix_memalign(result: *mut usize, align: usize, size: usize) -> i32;
    pub fn mmap(at: usize, size: usize, access: i32, flags: i32, file: i32, skip: i64) -> isize;
    pub fn munmap(at: usize, size: usize) -> i32;
    pub fn mprotect(at: usize, size: usize, access: i32) -> i32;
    pub fn memcmp(left: *const u8, right: *const u8, size: usize) -> i32;
    pub fn strnlen(text: usize, most: usize) -> usize;

    pub safe fn pthread_self() -> usize;
    pub fn pthread_create(
        thread: *mut usize,
        attributes: *const Attributes,
        start: extern "C" fn(usize) -> usize,
        argument: usize,
    ) -> i32;
    pub fn pthread_join(thread: usize, result: *mut usize) -> i32;
    pub fn pthread_tryjoin_np(thread: usize, result: *mut usize) -> i32;
    pub fn pthread_detach(thread: usize) -> i32;
    pub fn pthread_attr_getstacksize(attributes: *const Attributes, size: *mut usize) -> i32;
    pub fn pthread_attr_setstack(attributes: *mut Attributes, end: usize, size: usize) -> i32;
    pub fn pthread_key_create(key: *mut u32, destructor: Option<Destructor>) -> i32;
    pub fn pthread_getspecific(key: u32) -> usize;
    pub fn pthread_setspecific(key: u32, value: usize) -> i32;

    pub fn sigaction(signal: i32, action: *const SignalAction, old: *mut SignalAction) -> i32;
    pub fn sigaltstack(stack: *const [usize; 3], old: *mut [usize; 3]) -> i32;
    pub safe fn raise(signal: i32) -> i32;
    pub fn sem_wait(semaphore: *mut [usize; 4]) -> i32;
    pub fn sem_post(semaphore: *mut [usize; 4]) -> i32;
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SignalAction {
    pub handler: usize,
    pub mask: [u64; 16],
    pub flags: i32,
    pub restorer: usize,
}

pub fn errno() -> i32 {
    unsafe { *__errno_location() }
}

pub fn set_errno(value: i32) {
    unsafe { *__errno_location() = value }
}

/// The program may be about to read what its last foreign call left in `errno`.
pub fn keeping_errno<T>(action: impl FnOnce() -> T) -> T {
    let saved = errno();
    let result = action();
    set_errno(saved);
    result
}
