//@ models: stacked tree
// Control flow, calls and drops whose translation takes an unusual path.
use std::cell::RefCell;
use std::fmt::Debug;
use std::panic::{self, AssertUnwindSafe, Location};

struct Noisy<'a>(u8, &'a RefCell<Vec<u8>>);

impl Drop for Noisy<'_> {
    fn drop(&mut self) {
        self.1.borrow_mut().push(self.0);
    }
}

trait Ore: Debug {
    fn grade(self: Box<Self>) -> u8;
}

impl Ore for u8 {
    fn grade(self: Box<Self>) -> u8 {
        *self
    }
}

#[track_caller]
fn line() -> u32 {
    Location::caller().line()
}

fn name(digit: u8) -> &'static str {
    match digit {
        0 => "none", 1 => "one", 2 => "two", 3 => "three", 4 => "four",
        5 => "five", 6 => "six", 7 => "seven", 8 => "eight", _ => "many",
    }
}

fn depth(levels: u32) -> u32 {
    if levels == 0 { 0 } else { 1 + depth(levels - 1) }
}

fn main() {
    assert!(cfg!(miri));
    let log = RefCell::new(Vec::new());
    let caught = panic::catch_unwind(AssertUnwindSafe(|| {
        let _outer = Noisy(1, &log);
        for round in 2.. {
            let _inner = Noisy(round, &log);
            if round == 3 {
                panic::resume_unwind(Box::new(round));
            }
        }
    }));
    assert_eq!(caught.unwrap_err().downcast_ref(), Some(&3_u8));
    assert_eq!(*log.borrow(), [2, 3, 1]);

    let ore: Box<dyn Ore> = Box::new(9);
    println!("{:?} {} {}", &*ore as &dyn Debug, name(7), name(70));
    assert_eq!(ore.grade(), 9);
    assert_eq!(line(), line!());
    assert_eq!(depth(5000), 5000);
    println!("{} {} {}", -7_i8 / 2, i128::MIN >> 120, (0.1_f32 + 0.2).to_bits());
    assert_eq!((-128_i8).overflowing_sub(1), (127, true));
}
