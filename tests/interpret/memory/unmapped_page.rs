extern "C" {
    fn mmap(hint: *mut u8, size: usize, rights: i32, flags: i32, file: i32, at: i64) -> *mut u8;
    fn munmap(start: *mut u8, size: usize) -> i32;
}

fn main() {
    unsafe {
        let page = mmap(std::ptr::null_mut(), 10, 3, 0x22, -1, 0); //~ NOTE allocated here
        assert_eq!((page.addr() % 4096, *page.add(4095)), (0, 0));
        assert_eq!(munmap(page.add(1), 10), -1);
        assert_eq!(munmap(page, 10), 0); //~ NOTE freed here
        *page = 1; //~ ERROR mapped memory that has been freed
    }
}
//@ sanitizer: differs
