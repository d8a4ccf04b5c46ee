//@ check-pass
// Impls are apart if one needs a bound for all regions that holds for only one.
trait At<'a> {}
impl At<'static> for u8 {}
trait Marked {}
impl<T: for<'a> At<'a>> Marked for T {}
impl Marked for u8 {}
fn main() {}
