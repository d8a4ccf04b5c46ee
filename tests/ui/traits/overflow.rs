// A goal that needs an ever larger one stops at the recursion limit.
trait Smelt {}
struct Furnace<T>(T);
impl<T> Smelt for T where Furnace<T>: Smelt {} //~ ERROR E0275

fn main() {}
