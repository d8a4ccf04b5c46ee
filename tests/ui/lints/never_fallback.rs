// A type that only diverging code gives must reach no unsafe operation, and need not be `()`.
fn zeroed() {
    if true { unsafe { std::mem::zeroed() } } else { return }; //~ ERROR never_type_fallback_flowing_into_unsafe
}
fn read(address: usize) {
    if true { unsafe { *(address as *const u8).cast() } } else { return }; //~ ERROR never_type_fallback_flowing_into_unsafe
}
fn written() {
    if true { unsafe { std::mem::zeroed::<()>() } } else { return };
}

fn make<T: Default>() -> Result<T, ()> { Err(()) }
fn needs_unit() -> Result<(), ()> { make()?; Ok(()) } //~ ERROR dependency_on_unit_never_type_fallback
fn says_unit() -> Result<(), ()> { make::<()>()?; Ok(()) }

fn main() {}
