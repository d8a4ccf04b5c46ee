// A panic drops exactly the values that exist by then.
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

struct Bomb(#[allow(dead_code)] Noisy);

impl Drop for Bomb {
    fn drop(&mut self) {
        if self.0.0 == 'o' {
            fail();
        }
    }
}

fn fail() -> Noisy {
    std::panic::resume_unwind(Box::new(()))
}

fn take(_: Noisy, _: &Noisy, _: Noisy) {}

fn unwinds(action: fn(), order: &str) {
    assert!(std::panic::catch_unwind(action).is_err());
    expect(order);
}

fn main() {
    unwinds(|| take(Noisy('a'), &Noisy('b'), fail()), "ba");
    unwinds(|| { take(Noisy('a'), &Noisy('b'), fail()); }, "ab");
    unwinds(|| drop([Noisy('a'), Noisy('b'), fail(), Noisy('x')]), "ba");
    unwinds(|| drop(vec![Noisy('a'), fail()]), "a");
    unwinds(
        || {
            let mut _slot = Bomb(Noisy('o'));
            _slot = Bomb(Noisy('n'));
        },
        "on",
    );
}
