//@ flags: -Zmiri-disable-isolation -Zmiri-num-cpus=4
//@ sanitizer: differs
use std::ffi::c_char;

extern "C" {
    fn access(path: *const c_char, mode: i32) -> i32;
    fn sched_setaffinity(process: i32, size: usize, mask: *const u64) -> i32;
    fn sched_getcpu() -> i32;
}

fn main() {
    unsafe {
        assert_eq!((access(c"/".as_ptr(), 0), access(c"/no/such/seam".as_ptr(), 0)), (0, -1));
        assert_eq!(sched_setaffinity(0, 8, &0b11_0000), -1);
        assert_eq!(sched_setaffinity(0, 8, &0b1100), 0);
        assert_eq!(sched_getcpu(), 2);
    }
    assert_eq!(std::thread::available_parallelism().unwrap().get(), 2);
}
