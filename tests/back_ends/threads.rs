// Threads, thread-local variables, atomics, and a panic that ends a thread.
use std::cell::Cell;
use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicI8, AtomicPtr, AtomicU16, AtomicU64, Ordering::*, fence};

thread_local!(static COUNT: Cell<u32> = const { Cell::new(5) });
static TOTAL: AtomicU64 = AtomicU64::new(0);

fn main() {
    std::panic::set_hook(Box::new(|_| {}));
    let seen = Mutex::new(HashMap::new());
    std::thread::scope(|scope| {
        for id in 0..3u32 {
            let seen = &seen;
            scope.spawn(move || {
                COUNT.set(COUNT.get() + id);
                for step in 0..20 {
                    TOTAL.fetch_add(1, Relaxed);
                    *seen.lock().unwrap().entry(step).or_insert(0) += COUNT.get();
                    std::hint::spin_loop();
                }
            });
        }
    });
    let sum: u32 = seen.lock().unwrap().values().sum();
    println!("{sum} {} {}", TOTAL.load(Acquire), COUNT.get());

    let poisoner = || {
        let _guard = seen.lock();
        panic!("in a thread");
    };
    let failed = std::thread::scope(|scope| scope.spawn(poisoner).join().is_err());
    println!("{failed} {}", seen.is_poisoned());

    let (signed, unsigned) = (AtomicI8::new(-3), AtomicU16::new(0x8000));
    println!(
        "{:?}",
        [signed.fetch_max(2, SeqCst), signed.fetch_min(-9, AcqRel), signed.swap(1, Release)]
    );
    println!(
        "{:?}",
        [
            unsigned.fetch_max(7, SeqCst),
            unsigned.fetch_nand(0xF0F0, Relaxed),
            unsigned.fetch_min(9, Acquire)
        ]
    );
    println!(
        "{:?} {:?}",
        unsigned.compare_exchange(1, 2, Relaxed, SeqCst),
        unsigned.compare_exchange(9, 2, Release, Acquire)
    );
    fence(SeqCst);

    let mut pair = [10, 20];
    let pointer = AtomicPtr::new(pair.as_mut_ptr());
    pointer.fetch_ptr_add(1, SeqCst);
    println!("{}", unsafe { *pointer.load(SeqCst) });
}
