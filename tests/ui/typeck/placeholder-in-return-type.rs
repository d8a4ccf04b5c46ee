// A `_` in a return type is reported once, and callers stay quiet.
const LENGTH: usize = count();
struct Row([u8; count()]);

fn early() -> bool {
    let name = names().pop();
    name.is_some()
}

const fn count() -> _ { //~ ERROR E0121
    3_usize
}

fn names() -> Vec<_> { //~ ERROR E0121
    vec!["ochre"]
}

fn endless(depth: u8) -> _ { //~ ERROR E0121
    endless(depth)
}

fn adder() -> _ { //~ ERROR E0121
    |n: u8| n + 1
}

fn main() {}
