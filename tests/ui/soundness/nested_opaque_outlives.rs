// A nested `impl Trait + 'static` in a trait method's result must be met by the impl's type.
use std::{fmt::Display, ops::Deref};
trait Source {
    fn items(text: &str) -> impl Iterator<Item: Deref<Target = impl Display + 'static>>;
}
impl Source for () {
    fn items(text: &str) -> std::vec::IntoIter<Box<&str>> { vec![Box::new(text)].into_iter() } //~ ERROR E0477
}
fn main() {}
