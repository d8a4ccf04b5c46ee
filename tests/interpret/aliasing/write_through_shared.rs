//@ models: stacked tree
fn main() {
    let mut depth = 0;
    let pointer = std::ptr::from_ref(&depth).cast_mut();
    unsafe { *pointer = 1 }; //~ ERROR may only read
}
