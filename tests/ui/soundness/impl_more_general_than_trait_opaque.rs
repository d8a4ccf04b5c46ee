//@ check-pass
// An impl's `async fn` may take any lifetime where its trait's takes `'static`.
trait Task {
    async fn run(name: &'static str);
}
impl Task for () {
    async fn run(_name: &str) {}
}
fn main() {}
