// A `let` annotation also binds the variable for the rest of an array.
fn assign<'a>(short: &'a u8) {
    let [_, mut _rest @ ..]: [&'static u8; 2] = [&1, &1]; //~ ERROR
    _rest = [short];
}
fn main() {}
