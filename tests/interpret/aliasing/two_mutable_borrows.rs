//@ models: stacked tree
fn main() {
    let mut depth = 0;
    let raw = &raw mut depth;
    let (first, second) = (raw, unsafe { &mut *raw });
    unsafe { *first = 1 }; //~ NOTE invalidated here
    *second = 2; //~ ERROR whose borrow has ended
}
