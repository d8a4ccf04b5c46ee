//@ flags: -Zmiri-strict-provenance
fn main() {
    let address = &1_u8 as *const u8 as usize;
    let _pointer = address as *const u8; //~ ERROR unsupported operation: an integer is cast
}
