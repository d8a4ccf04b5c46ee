// A closure borrows, changes or moves exactly the places that it uses.
fn length(text: &str) -> usize { text.len() }

fn through_a_reference(text: &str) -> impl Fn() -> usize + '_ {
    || length(text)
}
fn disjoint(mut pair: (String, String)) {
    let mut grow = || pair.0.push('a');
    let read = || pair.1.len();
    grow();
    read();
}
fn two_writers(mut depth: u8) {
    let mut first = || depth += 1;
    let mut second = || depth += 2; //~ ERROR E0499
    first();
    second();
}
fn called_twice(text: String) {
    let consume = || drop(text);
    consume();
    consume(); //~ ERROR E0382
}
fn outlives() -> impl Fn() -> u8 {
    let depth = 1;
    || depth //~ ERROR E0373
}
fn stores_its_argument() {
    let mut kept = None;
    let _keep = |seen: &u8| kept = Some(seen); //~ ERROR E0521
}
fn lends_its_capture(mut depth: u8) {
    let _lend = || &mut depth; //~ ERROR cannot escape
}
fn behind_a_shared_reference(pair: &(String, u8)) {
    let _change = || { //~ ERROR E0596
        pair.0 = String::new();
    };
}

fn main() {}
