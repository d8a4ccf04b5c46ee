//@ flags: -Zmiri-disable-stacked-borrows
fn escape<'a>(depth: u8) -> &'a u8 {
    unsafe { &*&raw const depth }
}

fn main() {
    escape(1); //~ ERROR memory that has been freed
}
