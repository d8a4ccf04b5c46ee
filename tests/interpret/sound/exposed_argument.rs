//@ models: stacked tree
// A borrow that is made through an integer outlives the call whose argument it came from.
fn again(depth: &mut u32) -> &mut u32 {
    *depth += 1;
    let address = depth as *mut u32 as usize;
    unsafe { &mut *(address as *mut u32) }
}

fn main() {
    let mut depth = 0;
    *again(&mut depth) += 1;
    assert_eq!(depth, 2);
}
