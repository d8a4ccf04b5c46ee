//@ check-pass
// Implied bounds, declared bounds of aliases, and requirements that a closure passes on.
trait Lend { type Item<'a>: 'a where Self: 'a; }
struct Wrapper<'a, T>(&'a T);

fn implied<'a, 'b>(nested: &'a &'b u8) -> &'a u8 { *nested }
fn inferred<'a, T: std::fmt::Debug>(held: Wrapper<'a, T>) -> Box<dyn std::fmt::Debug + 'a> {
    Box::new(held.0)
}
fn declared<'a, L: Lend>(item: L::Item<'a>) -> impl Sized + use<'a, L> { item }
fn passed_on<'a: 'b, 'b>(slot: &mut &'b u8, seam: &'a u8) { (|| *slot = seam)() }
fn least<'a, 'b: 'a>(left: &'a u8, right: &'b u8) -> impl Sized + 'a { [left, right] }
fn recast<'a>(pointer: *const &'a u8) -> *const &'static u8 { pointer as *const &'static u8 }
async fn awaited<'a>(words: &[&'a str]) -> &'a str { async { words[0] }.await }
fn chained<'a>(text: &'a str) -> impl Iterator<Item = &'a str> {
    text.lines().map(|line| line.trim()).filter(|line| !line.is_empty())
}

fn main() {}
