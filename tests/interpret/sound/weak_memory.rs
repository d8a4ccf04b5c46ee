// A relaxed load may see an older store, though never one older than it has seen already.
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

static LEVELS: [AtomicU8; 20] = [const { AtomicU8::new(0) }; 20];

fn main() {
    let writer = std::thread::spawn(|| LEVELS.iter().for_each(|level| level.store(1, Relaxed)));
    std::thread::sleep(std::time::Duration::from_secs(1));
    let mut stale = 0;
    for level in &LEVELS {
        let (first, second) = (level.load(Relaxed), level.load(Relaxed));
        assert!(first <= second);
        stale += 1 - first;
    }
    assert!(0 < stale && stale < 20);
    writer.join().unwrap();
    assert!(LEVELS.iter().all(|level| level.load(Relaxed) == 1));
}
//@ sanitizer: differs
