// A packed field is dropped from aligned memory; a suspended future drops what it holds.
use std::future::{Future, pending};
use std::pin::pin;
use std::sync::Mutex;
use std::task::{Context, Waker};

static DROPPED: Mutex<Vec<u64>> = Mutex::new(Vec::new());

struct Aligned(u64);

impl Drop for Aligned {
    fn drop(&mut self) {
        assert!((self as *mut Aligned).is_aligned());
        DROPPED.lock().unwrap().push(self.0);
    }
}

#[repr(C, packed)]
struct Packed(u8, Aligned);

fn dropped() -> Vec<u64> {
    std::mem::take(&mut DROPPED.lock().unwrap())
}

fn poll_once(future: impl Future) {
    let _ = pin!(future).poll(&mut Context::from_waker(Waker::noop()));
}

async fn stalls(_: Aligned, moved: Aligned) {
    let _local = Aligned(3);
    drop(moved);
    (Aligned(4), pending::<()>().await);
}

fn main() {
    let mut both = [Packed(0, Aligned(1)), Packed(0, Aligned(2))];
    both[1].1 = Aligned(3);
    drop(both);
    assert_eq!(dropped(), [2, 1, 3]);

    poll_once(stalls(Aligned(1), Aligned(2)));
    assert_eq!(dropped(), [2, 4, 3, 1]);

    // Called through `AsyncFnOnce`, the future owns what the closure captured.
    async fn consume(call: impl AsyncFnOnce(u64)) {
        call(1).await
    }
    let captured = Aligned(5);
    poll_once(consume(async move |extra| {
        let whole = &captured;
        drop(Aligned(whole.0 + extra));
    }));
    assert_eq!(dropped(), [6, 5]);
}
