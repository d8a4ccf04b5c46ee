// Inherent impls that differ only in a binder overlap.
struct Wrapper<F>(F);
impl Wrapper<fn(&'static u8)> { fn name(self) {} } //~ ERROR E0592
impl Wrapper<for<'a> fn(&'a u8)> { fn name(self) {} }
fn main() {}
