#![deny(non_snake_case)]

use std::collections::HashMap;

fn unused() {}

#[deprecated(since = "0.2.0", note = "use `dig`")]
fn scrape() -> Result<(), ()> {
    Ok(())
}

fn main() {
    let mut depth = (12);
    let Width = 3;
    scrape();
    return;
    println!("{Width}");
}
