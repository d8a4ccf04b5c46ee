//! A small library for `can_panic.py` and `wasted_space.py` to look at.

#[repr(C)]
pub struct Crate {
    pub sealed: bool,
    pub grams: u64,
    pub shelf: u8,
}

pub enum Event {
    Opened,
    Weighed(u32),
    Labelled([u8; 200]),
}

pub fn heaviest(crates: &[Crate]) -> u64 {
    crates.iter().map(|each| each.grams).max().unwrap()
}

pub fn mean(total: u64, crates: &[Crate]) -> u64 {
    share(total, crates.len() as u64)
}

pub fn first_shelf(crates: &[Crate]) -> Option<u8> {
    Some(crates.first()?.shelf)
}

fn share(total: u64, parts: u64) -> u64 {
    total / parts
}
