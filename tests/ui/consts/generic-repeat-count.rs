// A repeat count may name a parameter, if its value is the same for every argument.
use std::mem::size_of;

fn thin<T>() -> usize { [0u8; size_of::<(*mut T, Box<T>)>()].len() }
fn maybe_wide<T: ?Sized>() { [0u8; size_of::<&T>()]; } //~ ERROR generic parameter
fn by_value<T>() { [0u8; size_of::<T>()]; } //~ ERROR generic parameter

fn main() {}
