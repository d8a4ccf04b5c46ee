// Variables, arguments and temporaries are dropped in reverse order, on every way out of a scope.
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

fn arguments(_: Noisy, (_kept, _): (Noisy, Noisy), _last: Noisy) {
    let _local = Noisy('l');
}

fn leave(early: bool) -> char {
    let _a = Noisy('a');
    for _ in 0..2 {
        let _b = Noisy('b');
        if early {
            return Noisy('t').0;
        }
        let _c = Noisy('c');
        continue;
    }
    '.'
}

fn main() {
    arguments(Noisy('a'), (Noisy('b'), Noisy('c')), Noisy('d'));
    expect("ldbca");
    leave(true);
    expect("tba");
    leave(false);
    expect("cbcba");

    let mut replaced = Noisy('o');
    mark(replaced.0.to_ascii_uppercase());
    replaced = Noisy('n');
    drop(replaced);
    expect("Oon");

    let _ = Noisy('w');
    let _none = [Noisy('z'); 0];
    expect("wz");

    if Noisy('a').0 == 'x' || Noisy('b').0 == 'b' && Noisy('c').0 == 'c' {
        mark('!');
    }
    expect("abc!");

    'block: {
        let Some('x') = Some(&Noisy('s')).map(|noisy| noisy.0) else {
            mark('e');
            break 'block;
        };
    }
    expect("se");
}
