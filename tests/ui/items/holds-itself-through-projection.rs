// Whether a type holds itself may depend on what an associated type turns out to be.
trait Keep<T> {
    type Kept;
}
struct Inline;
struct Boxed;
impl<T> Keep<T> for Inline {
    type Kept = T;
}
impl<T> Keep<T> for Boxed {
    type Kept = Box<T>;
}

struct Chain(Option<<Boxed as Keep<Chain>>::Kept>);
struct Knot(Option<<Inline as Keep<Knot>>::Kept>); //~ ERROR E0391

fn main() {
    let _chain = Chain(None);
    let _knot = Knot(None);
}
