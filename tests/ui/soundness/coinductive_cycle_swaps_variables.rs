// A cycle through an auto trait that swaps two unknown types still requires it of both.
struct Pair<T, U>(Option<T>, Option<Box<Pair<U, T>>>);
fn make<T, U>() -> Pair<T, U> where Pair<T, U>: Send {
    Pair(None, None)
}
fn main() {
    return;
    let pair = make(); //~ ERROR E0277
    let _: Pair<u8, std::rc::Rc<u8>> = pair;
}
