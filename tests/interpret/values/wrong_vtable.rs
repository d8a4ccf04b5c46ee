use std::fmt::{Debug, Display};

fn main() {
    let shown: &dyn Display = &1_u8;
    let _other: &dyn Debug = unsafe { std::mem::transmute(shown) }; //~ ERROR has the vtable of
}
