//@ edition: 2015
//@ check-pass
// Imports start at the crate's root, where `std` is an item; other paths start in their module.
mod tools {
    pub fn pick() {}
    pub mod small {
        use std::mem::size_of;
        use tools::pick;
        pub fn run() -> usize {
            pick();
            ::tools::pick();
            size_of::<u8>() + ::std::mem::align_of::<u8>()
        }
    }
}

fn main() {
    tools::small::run();
}
