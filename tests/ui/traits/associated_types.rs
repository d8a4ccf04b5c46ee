// Generic associated types, aliases under binders, and `impl Trait` returned by trait methods.
trait Lend {
    type Item<'a> where Self: 'a;
    fn lend<'a>(&'a mut self) -> Self::Item<'a>;
}
impl Lend for [u8; 3] {
    type Item<'a> = &'a mut [u8];
    fn lend<'a>(&'a mut self) -> &'a mut [u8] { &mut self[1..] }
}

fn with_loan<L: Lend>(mut lender: L, action: impl for<'a> Fn(L::Item<'a>) -> usize) -> usize {
    action(lender.lend())
}

trait Seam {
    fn depths(&self) -> impl Iterator<Item = u32> { 0..3 }
}
impl Seam for () {}
impl Seam for u32 {
    fn depths(&self) -> impl Iterator<Item = u32> { std::iter::once(*self) }
}

trait Grade { type Unit; }
struct Assay<T>(T);
impl<T> Grade for Assay<T> where Vec<T>: Default { type Unit = T; }

fn main() {
    assert_eq!(with_loan([1, 2, 3], |part| part.len()), 2);
    assert_eq!(().depths().sum::<u32>(), 3);
    assert_eq!(9u32.depths().sum::<u32>(), 9);
    let unit: <Assay<u8> as Grade>::Unit = 200;
    assert_eq!(unit.checked_add(100), None);
}
