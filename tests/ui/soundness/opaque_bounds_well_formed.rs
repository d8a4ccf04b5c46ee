// The types in the bounds of an `impl Trait`, and an `async fn`'s output, must be well formed.
struct Forever<T: 'static>(T);
trait Lasting<T: 'static> {}
async fn free<T>() -> Option<Forever<T>> { //~ ERROR E0310
    None
}
trait Source<T> {
    fn items() -> impl Iterator<Item = Forever<T>>; //~ ERROR E0310
    async fn one() -> Forever<T>; //~ ERROR E0310
    fn bounded() -> impl Lasting<T>; //~ ERROR E0310
}
fn main() {}
