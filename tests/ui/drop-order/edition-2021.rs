//@ edition: 2021
// A temporary in a block's tail ends after the block's variables; one in an `if let` ends after the `else`.
use std::cell::RefCell;

thread_local!(static LOG: RefCell<String> = RefCell::new(String::new()));

struct Noisy(char);

impl Drop for Noisy {
    fn drop(&mut self) {
        mark(self.0);
    }
}

fn mark(letter: char) {
    LOG.with(|log| log.borrow_mut().push(letter));
}

#[track_caller]
fn expect(order: &str) {
    assert_eq!(LOG.with(|log| log.take()), order);
}

fn tail() -> char {
    let _local = Noisy('l');
    Noisy('t').0
}

fn main() {
    tail();
    expect("lt");

    if let 'x' = Noisy('s').0 {
    } else {
        mark('e');
    };
    expect("es");
}
