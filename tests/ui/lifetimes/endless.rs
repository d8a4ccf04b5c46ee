// Types that hold ever larger types end in an error, not in a hang.
struct Pair<T>(T, T);
enum Nest<T> {
    Leaf(T),
    Deeper(Box<Nest<Pair<T>>>),
}

trait Linked<'a>: 'a { type Rest: Linked<'a>; }
struct Chain<'a, T: Linked<'a>>(&'a T, Box<Chain<'a, T::Rest>>); //~ ERROR overflow

fn main() {
    let _nest = Nest::Leaf(1); //~ ERROR E0320
}
