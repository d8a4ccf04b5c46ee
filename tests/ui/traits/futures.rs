// A future is `Send` if all that it captures, and all that it keeps across an `.await`, is.
use std::rc::Rc;

fn send(_: impl Send) {}

fn dropped_before() {
    send(async {
        drop(Rc::new(1));
        async {}.await;
    });
}
fn kept() {
    send(async { //~ ERROR this future does not implement `Send`
        let shared = Rc::new(1);
        async {}.await;
        drop(shared);
    });
}

#[diagnostic::on_unimplemented(message = "`{Self}` holds no {Metal}")]
trait Ore<Metal> {}
fn smelt(_: impl Ore<u8>) {}

fn main() {
    smelt('x'); //~ ERROR `char` holds no u8
}
