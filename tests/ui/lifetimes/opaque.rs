// A hidden type may hold only the lifetimes that its opaque type captures, wherever it is defined.
use std::fmt::Debug;

async fn both<'a, 'b>(a: &'a u8, b: &'b u8) -> impl Debug + use<'a, 'b> { (a, b) }
async fn one<'a, 'b>(a: &'a u8, b: &'b u8) -> impl Debug + use<'a> { (a, b) } //~ ERROR E0700

fn nested<'a>(rows: &'a [u8]) -> impl Iterator<Item = impl Iterator<Item = u8> + 'a> + 'a {
    rows.iter().map(move |x| rows.iter().map(move |y| x + y))
}

fn uncaptured(rows: &[u8]) -> impl Iterator<Item = u8> {
    rows.iter().copied() //~ ERROR E0700
}

trait Sample {
    fn lasting(&self) -> impl Sized + 'static;
    fn detached(&self) -> impl Sized + use<Self>;
}
impl Sample for u8 {
    fn lasting(&self) -> &u8 { self } //~ ERROR E0477
    fn detached(&self) -> impl Sized { self } //~ ERROR captures more
}

fn main() {}
