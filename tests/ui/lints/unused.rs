#![deny(unused)]

use std::collections::{BTreeMap, HashSet}; //~ ERROR `HashSet`
use std::fmt::Write;
use std::io::Read; //~ ERROR unused_imports
use tools::*;

mod tools {
    pub use std::mem::swap;
    pub use std::mem::take; //~ ERROR unused_imports
}

macro_rules! never_called { //~ ERROR unused_macros
    () => {};
}

#[derive(Clone, Debug)]
struct Ore {
    mass: u8,
    grade: u8, //~ ERROR `grade` is never read
}

impl Ore {
    fn idle(&self) { //~ ERROR `idle` is never used
        only_from_dead_code();
    }
}

fn only_from_dead_code() {} //~ ERROR dead_code

enum Shift {
    Day,
    Night, //~ ERROR never constructed
}

trait Haul {
    fn haul(&self);
    fn rest(&self); //~ ERROR dead_code
}

impl Haul for Shift {
    fn haul(&self) {
        if let Shift::Night = self {}
    }
    fn rest(&self) {}
}

pub fn exported() -> Reached {
    Reached
}
pub struct Reached;

fn variables(unread: u8, mut steady: u8) -> u8 { //~ ERROR `unread` //~ ERROR unused_mut
    let mut overwritten = 1; //~ ERROR unused_assignments
    overwritten = 2;
    let mut counter = 0; //~ ERROR assigned to, but never used
    counter += 1; //~ ERROR unused_assignments
    let mut once; //~ ERROR unused_mut
    if steady > 1 { once = 1 } else { once = 2 }
    let mut again;
    let mut done = false;
    loop {
        again = once;
        if done {
            break;
        }
        done = true;
    }
    let mut captured = 0;
    let mut add = || captured += again;
    add();
    overwritten + captured
}

fn main() {
    let (mut a, mut b) = (BTreeMap::<u8, u8>::new(), BTreeMap::new());
    swap(&mut a, &mut b);
    let ore = Ore { mass: (1), grade: 2 }.clone();
    write!(String::new(), "{ore:?}"); //~ ERROR unused_must_use
    [1].iter().map(|n| n + 1); //~ ERROR unused_must_use
    ore.mass == 1; //~ ERROR unused_must_use
    Shift::Day.haul();
    'outer: while (variables(1, 2) > 3) {} //~ ERROR unused_parens //~ ERROR unused_labels
    if (Ore { mass: 1, grade: 1 }.mass == 1) {
        return;
        main(); //~ ERROR unreachable_code
    }
}
