use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static IS_READY: AtomicBool = AtomicBool::new(false);
static mut TALLY: u32 = 0;

fn main() {
    let writer = std::thread::spawn(|| {
        unsafe { TALLY = 1 };
        IS_READY.store(true, Relaxed);
    });
    while !IS_READY.load(Relaxed) {}
    let _tally = unsafe { TALLY }; //~ ERROR a data race
    writer.join().unwrap();
}
