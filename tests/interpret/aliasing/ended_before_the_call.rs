// `push` only hands `self` on, so it is its callee that finds the borrow gone.
//@ models: stacked tree
fn main() {
    let mut seams = vec![1];
    let whole = &raw mut seams;
    let part = unsafe { &mut *whole };
    part.push(unsafe { (*whole).pop().unwrap() }); //~ ERROR whose borrow has ended
}
