use std::cell::Cell;
use std::rc::Rc;
use std::thread;

struct Job {
    parts: Vec<Rc<u8>>,
}

fn hand_over<T: Send>(_: T) {}

fn moved(count: Rc<i32>, label: String) {
    thread::spawn(move || {
        println!("{label}: {}", count);
    });
}

fn borrowed(total: Cell<u8>) {
    let bump = || total.set(1);
    thread::scope(|scope| {
        scope.spawn(|| bump());
    });
}

fn main() {
    let job = Job { parts: Vec::new() };
    hand_over(job);
}
