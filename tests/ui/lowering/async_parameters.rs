// An `async fn` drops its arguments when it finishes, in the order that a plain function does.
use std::cell::RefCell;
use std::future::Future;
use std::task::{Context, Waker};

struct Noted<'a>(u8, &'a RefCell<Vec<u8>>);

impl Drop for Noted<'_> {
    fn drop(&mut self) {
        self.1.borrow_mut().push(self.0);
    }
}

async fn takes(_: Noted<'_>, (_kept, _): (Noted<'_>, Noted<'_>), _named: Noted<'_>) {
    async {}.await
}

fn main() {
    let log = RefCell::new(Vec::new());
    let noted = |number| Noted(number, &log);
    let future = std::pin::pin!(takes(noted(1), (noted(2), noted(3)), noted(4)));
    assert!(log.borrow().is_empty());
    assert!(future.poll(&mut Context::from_waker(Waker::noop())).is_ready());
    assert_eq!(*log.borrow(), [4, 2, 3, 1]);
}
