// Patterns that do not fit what they match.
//@ edition: 2024
#![allow(unused)]

struct Pair { left: u8, right: u8 }

fn shapes(pair: Pair, option: Option<u8>, array: [u8; 2], list: Vec<u8>) {
    let Pair { left } = pair; //~ ERROR E0027
    let Pair { middle, .. } = pair; //~ ERROR E0026
    let Some(_, _) = option else { return }; //~ ERROR E0023
    let [_, _, _] = array; //~ ERROR E0527
    let [_, _, _, ..] = array; //~ ERROR E0528
    let [_] = list; //~ ERROR E0529
    let "a"..="z" = "m" else { return }; //~ ERROR E0029
    let Some(_) = option else { 1 }; //~ ERROR E0308
}

fn modes(pairs: &(u8, &u8)) {
    let (mut first, _) = pairs; //~ ERROR borrows implicitly
}

fn main() {}
