//@ check-pass
// Normalising a field's type may need an auto trait of the struct that holds it.
trait Stored { type As; }
struct Wrapper<T>(T);
impl<T: Send> Stored for Wrapper<T> { type As = u8; }
struct Node(Box<<Wrapper<Node> as Stored>::As>);
fn send<T: Send>() {}
fn main() { send::<Node>() }
