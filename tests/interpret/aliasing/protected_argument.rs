//@ models: stacked tree
fn interfere(_held: &u8, raw: *mut u8) {
    unsafe { *raw = 1 }; //~ ERROR conflicts with an argument
}

fn main() {
    let mut depth = 0;
    let raw = &raw mut depth;
    interfere(unsafe { &*raw }, raw);
}
