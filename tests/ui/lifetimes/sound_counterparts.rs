//@ check-pass
// For each rule that tests/ui/soundness abuses, a program that keeps to it.
use std::{cell::Cell, fmt::Display, future::Future, ops::Deref, pin::Pin};

type Pair<'a> = (&'a str, &'a str);
fn alias_with_one_lifetime(word: &str) -> &str { std::convert::identity::<Pair<'_>>((word, "")).1 }

trait Parse { type Out<'a>: Display; fn parse(text: &str) -> Self::Out<'_>; }
fn bound_at_the_same_region<P: Parse>() -> Box<dyn Display> where P::Out<'static>: 'static {
    let out: P::Out<'static> = P::parse("fixed");
    Box::new(out)
}
fn bound_for_all_regions<P: Parse>(text: &str)
where for<'a> P::Out<'a>: 'static {
    let _: Box<dyn Display + 'static> = (|| Box::new(P::parse(text)))();
}

trait Lend { type Item<'a> where Self: 'a; }
impl Lend for String { type Item<'a> = &'a str; }
fn lends<L: Lend>() where for<'a> L::Item<'a>: Display {}
fn lends_what_is_static() { lends::<String>() }

struct Counter<'a>(&'a Cell<u32>);
unsafe impl Send for Counter<'static> {}
fn send<T: Send>(_: T) {}
fn hidden<'a>(counter: Counter<'a>) -> impl Sized + 'a { vec![counter] }
fn static_counter(counter: Counter<'static>) { send(hidden(counter)) }
fn always_static<'a>(_: &'a u8, counter: Counter<'static>) -> impl Sized + 'a {
    Cell::<Counter<'static>>::new(counter)
}
fn hidden_type_has_its_regions(counter: Counter<'static>) {
    let local = 0;
    send(always_static(&local, counter))
}

#[derive(Clone)]
struct Pass<'a>(&'a u8);
impl Copy for Pass<'static> {}
#[derive(Clone)]
struct Holder<'a>(Pass<'a>);
impl Copy for Holder<'static> {}
fn copies(pair: (Holder<'static>, u8)) -> [(Holder<'static>, u8); 2] { [pair, pair] }

fn recursive<'a: 'a>(word: &'a str, again: bool) -> impl Sized + 'a {
    if again { let _: &str = recursive::<'a>(word, false); }
    word
}
fn recursive_unrevealed(word: &str, again: bool) -> impl Sized + '_ {
    if again { return recursive_unrevealed(&word[1..], false); }
    word
}
fn boxed(n: u8) -> Pin<Box<dyn Future<Output = ()> + Send>> { Box::pin(step(n, "text")) }
async fn step(n: u8, text: &str) { if n > 0 { boxed(n - 1).await } println!("{text}") }

trait Source { fn items(text: &str) -> impl Iterator<Item: Deref<Target = impl Display>>; }
impl Source for () {
    fn items(text: &str) -> std::vec::IntoIter<Box<&str>> { vec![Box::new(text)].into_iter() }
}

struct Items<I: Iterator>(I);
impl<I: Iterator<Item = T>, T> Drop for Items<I> { fn drop(&mut self) {} }

trait Named { fn name(&self) where Self: Sized; }
impl Named for str {}

trait Slot<K> { type Value; }
trait Table<'a, 'b>: Slot<&'a u8, Value = &'a str> + Slot<&'b u16, Value = &'b str> {}
fn object<'a, 'b>(_: &dyn Table<'a, 'b>) {}

struct Wide<T: ?Sized>(T);
fn sized<T>() {}
fn sized_by_a_clause_on_the_way<T: ?Sized>() where Wide<T>: Sized { sized::<(u8, Wide<T>)>() }

fn main() {}
