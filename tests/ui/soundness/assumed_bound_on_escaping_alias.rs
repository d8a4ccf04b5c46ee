// That an alias with a bound region outlives something says nothing of the alias's arguments.
use std::fmt::Display;
trait Family {
    type Of<'x>;
}
impl<T> Family for T {
    type Of<'x> = ();
}
fn keep<T: Family + Display>(value: T) -> Box<dyn Display>
where
    for<'x> Option<T::Of<'x>>: 'static,
{
    Box::new(value) //~ ERROR E0310
}
fn implied<'b, T: Family + Display>(
    value: T,
    _: &'b Option<for<'x> fn(&'x u8, T::Of<'x>)>, //~ ERROR E0309
) -> Box<dyn Display + 'b> {
    Box::new(value) //~ ERROR E0309
}
fn main() {
    let kept = keep(&String::from("freed"));
    println!("{kept}");
}
