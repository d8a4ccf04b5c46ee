// Naming a constructor requires its fields to be sized.
struct Tail<T: ?Sized>(u8, T);
fn main() { let _make = Tail::<str>; } //~ ERROR E0277
