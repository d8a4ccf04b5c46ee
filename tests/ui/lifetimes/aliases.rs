// Associated types keep their lifetimes in bounds, and a generic one needs its trait's where clause.
use std::fmt::Debug;

trait Lend {
    type Item<'a>: Debug where Self: 'a;
    fn next(&mut self) -> Self::Item<'_>;
}

impl<T: Debug> Lend for Vec<T> {
    type Item<'a> = &'a T where T: 'a;
    fn next(&mut self) -> &T { &self[0] }
}
impl<T> Lend for Option<T> {
    type Item<'a> = u8; //~ ERROR E0309
    fn next(&mut self) -> u8 { 0 }
}

trait Unbounded {
    type Item<'a>; //~ ERROR lacks a bound
    async fn next(&mut self) -> Self::Item<'_>;
}

trait View<'a> {
    type Seen: Debug;
    fn view(&self) -> Self::Seen;
}

fn for_each_lifetime<'a, T>(ore: &T) -> Box<dyn Debug + 'a>
where
    for<'x> T: View<'x>,
    for<'x> <T as View<'x>>::Seen: 'x,
{
    Box::new(<T as View<'a>>::view(ore))
}

fn for_another_lifetime<'a, 'b, T>(ore: &T) -> Box<dyn Debug + 'a>
where
    for<'x> T: View<'x>,
    <T as View<'b>>::Seen: 'a,
{
    Box::new(<T as View<'a>>::view(ore)) //~ ERROR E0309
}

fn main() {}
