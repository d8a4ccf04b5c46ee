//@ stable
#![feature(decl_macro)] //~ ERROR E0554

fn main() {}
