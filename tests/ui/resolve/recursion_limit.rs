#![recursion_limit = "4"]
macro_rules! peel {
    () => {};
    ($first:tt $($rest:tt)*) => { peel! { $($rest)* } }; //~ ERROR recursion limit
}

peel! { 1 2 3 }
peel! { 1 2 3 4 5 }

fn main() {}
