// A region chosen outside a binder is no copy of one chosen inside it.
trait Outlives<'a, 'b> {}
impl<'a: 'b, 'b> Outlives<'a, 'b> for () {}
trait OutlivesSome<'a> {}
impl<'a, 'inner> OutlivesSome<'a> for u8 where (): Outlives<'a, 'inner> {}
trait Both {}
impl<'outer> Both for u8 where for<'a> (): Outlives<'a, 'outer>, for<'a> u8: OutlivesSome<'a> {}
fn need<T: Both>() {}
fn main() { need::<u8>() } //~ ERROR
