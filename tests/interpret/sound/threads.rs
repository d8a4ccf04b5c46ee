use std::cell::Cell;
use std::io::{Read, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

static DROPS: AtomicUsize = AtomicUsize::new(0);
static IS_READY: AtomicBool = AtomicBool::new(false);
static mut MESSAGE: u32 = 0;

struct Lamp(Cell<u8>);

impl Drop for Lamp {
    fn drop(&mut self) {
        DROPS.fetch_add(self.0.get().into(), Ordering::Relaxed);
    }
}

thread_local!(static LAMP: Lamp = Lamp(Cell::new(0)));

fn main() {
    let (mut reader, mut writer) = std::io::pipe().unwrap();
    let worker = std::thread::spawn(move || {
        LAMP.with(|lamp| lamp.0.set(5));
        unsafe { MESSAGE = 1 };
        IS_READY.store(true, Ordering::Release);
        std::thread::sleep(Duration::from_secs(1));
        writer.write_all(b"ore").unwrap();
    });
    while !IS_READY.load(Ordering::Acquire) {}
    assert_eq!(unsafe { MESSAGE }, 1);
    let mut text = String::new();
    reader.read_to_string(&mut text).unwrap();
    worker.join().unwrap();
    assert_eq!((text.as_str(), DROPS.load(Ordering::Relaxed)), ("ore", 5));

    // The clock is the machine's own, so a long wait takes no time.
    let (began, lock, day) = (Instant::now(), Mutex::new(()), Duration::from_secs(86_400));
    assert!(Condvar::new().wait_timeout(lock.lock().unwrap(), day).unwrap().1.timed_out());
    assert!(began.elapsed() >= day);
}
//@ sanitizer: differs
