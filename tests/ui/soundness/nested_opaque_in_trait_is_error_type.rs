// An `impl Trait` anywhere in the bounds of a trait method's result must be met by the impl's type.
use std::{fmt::Display, ops::Deref};
struct Silent;
trait Source {
    fn items() -> impl Iterator<Item: Deref<Target = impl Display>>;
}
impl Source for () {
    fn items() -> std::vec::IntoIter<Box<Silent>> { vec![Box::new(Silent)].into_iter() } //~ ERROR E0277
}
fn main() {}
