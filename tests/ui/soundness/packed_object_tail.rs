// A reference to a packed struct's unsized last field may be misaligned.
use std::{fmt::Debug, mem::ManuallyDrop};
#[repr(packed)]
struct Packed<T: ?Sized>(u8, ManuallyDrop<T>);
fn tail(packed: &Packed<dyn Debug>) -> &ManuallyDrop<dyn Debug> {
    &packed.1 //~ ERROR E0793
}
fn main() {}
