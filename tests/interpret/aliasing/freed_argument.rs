//@ models: stacked tree
fn consume(held: &mut u8) {
    drop(unsafe { Box::from_raw(held) }); //~ ERROR freed while an argument still borrows it
}

fn main() {
    consume(Box::leak(Box::new(1)));
}
