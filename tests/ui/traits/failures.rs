// Each kind of failed goal has its own code.
struct Slag;
trait Generic { fn pick<T>(&self, value: T); }

fn bytes(_: impl Iterator<Item = u8>) {}
fn cloned<T: Clone>(_: T) {}
fn call(_: impl Fn(u8)) {}

fn mismatch() {
    bytes(0..3u16); //~ ERROR E0271
}
fn nested() {
    cloned(vec![Some(Slag)]); //~ ERROR E0277
}
fn arity() {
    call(|| ()); //~ ERROR E0593
}
fn argument() {
    call(|_: char| ()); //~ ERROR E0631
}
fn object(_: &dyn Generic) {} //~ ERROR E0038
fn undecided() {
    let _ = "1".parse().unwrap_or_default(); //~ ERROR E0284
}

fn main() {}
