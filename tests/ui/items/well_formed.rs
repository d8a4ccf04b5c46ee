// A data type has a finite size, uses its parameters, and meets the bounds of its fields' types.
struct Sorted<T: Ord>(Vec<T>);
struct Holder<T>(Sorted<T>); //~ ERROR E0277
struct Unused<T>; //~ ERROR E0392
struct Chain { next: Option<Chain> } //~ ERROR E0072
struct Linked { next: Option<Box<Linked>> }

fn main() {}
