// A temporary that a `let` borrows lives as long as its variables; any other ends with the statement.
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

struct Holder<'a> {
    _inner: &'a Noisy,
}

fn main() {
    {
        let _direct = &Noisy('a');
        let _field = &Noisy('b').0;
        let ref _pattern = Noisy('c');
        let _parts = (Holder { _inner: &Noisy('d') }, [Some(&Noisy('e'))]);
        let _branch = if true { &Noisy('f') } else { &Noisy('x') };
        let _argument = std::convert::identity(&Noisy('1')).0;
        let _pinned = std::pin::pin!(Noisy('g'));
        let _text = format_args!("{}", Noisy('h').0);
        mark('|');
    }
    expect("1|hgfedcba");

    let _ = std::pin::pin!(Noisy('p')).0;
    mark('|');
    expect("p|");
}
