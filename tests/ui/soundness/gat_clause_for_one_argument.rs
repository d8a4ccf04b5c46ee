// A trait's where clause about a generic associated type at one argument is not implied by the trait.
trait Family where Self::Of<u8>: Copy { type Of<T>; }
fn uses<F: Family>() {} //~ ERROR E0277
fn main() {}
