#![forbid(non_snake_case)]

#[allow(non_snake_case)] //~ ERROR E0453
fn overruled() {}

#[deny(non_snake_case)]
fn no_weaker() {}

#[allow(dead_code = "yes")] //~ ERROR E0452
#[allow(reason = "first", dead_code)] //~ ERROR E0452
#[allow(nobody::lint)] //~ ERROR E0710
fn main() {}
