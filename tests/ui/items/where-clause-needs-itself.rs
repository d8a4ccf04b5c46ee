// A where clause cannot rest on the very type that it guards.
struct Ring where Box<Self>:; //~ ERROR E0275
struct Plain where Box<u8>:;

trait Store {
    type Item where Self::Item: Copy;
    type Key: Copy where Self: Sized;
}

impl Store for u8 {
    type Item = u8; //~ ERROR E0275
    type Key = u8;
}

fn main() {}
