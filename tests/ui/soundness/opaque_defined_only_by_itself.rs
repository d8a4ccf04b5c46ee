// A function that only returns its own `impl Trait` hides `()`, which must meet the bounds.
trait Named { fn name() -> &'static str; }
fn maybe(again: bool) -> Option<impl Named> { //~ ERROR E0277
    if again { maybe(false) } else { None }
}
fn name_of<T: Named>(_: Option<T>) -> &'static str { T::name() }
fn main() { println!("{}", name_of(maybe(true))); }
