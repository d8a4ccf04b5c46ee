// A closure takes only the parts of a variable that it uses.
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

struct Pair {
    left: Noisy,
    right: Noisy,
}

fn main() {
    {
        let pair = Pair { left: Noisy('l'), right: Noisy('r') };
        let take = || drop(pair.right);
        mark(pair.left.0.to_ascii_uppercase());
        take();
        mark('|');
    }
    expect("Lr|l");

    {
        let triple = (Noisy('a'), Noisy('b'), Noisy('c'));
        let take = move || {
            let (_, _middle, _) = triple;
        };
        drop(take);
        mark('|');
    }
    expect("b|ac");

    let mut point = Box::new((1, 2));
    let mut nested = || {
        let mut inner = || point.0 += 10;
        inner();
    };
    point.1 += 1;
    nested();
    assert_eq!(*point, (11, 3));
}
