// An impl may leave out a `Self: Sized` item only if its type is certainly unsized.
trait Named {
    fn name(&self) -> &'static str where Self: Sized;
}
impl<T: ?Sized> Named for T {} //~ ERROR E0046
fn main() {
    println!("{}", 1u8.name());
}
