//@ check-pass
// An impl's `async fn` may take any lifetime where its trait's takes the trait's parameter.
trait Task<'a> {
    async fn run(name: &'a str);
}
impl<'a> Task<'a> for () {
    async fn run(_name: &str) {}
}
fn main() {}
