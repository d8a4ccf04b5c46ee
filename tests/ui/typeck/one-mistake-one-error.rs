// What follows from a mistake in a signature is not reported again.
struct Twice {
    depth: u8,
    depth: String, //~ ERROR E0124
}
fn make() -> Twice { Twice { depth: 'x' } }

fn unknown_type<T: Into<Ingot>>(ore: T) { ore.polish(); println!("{ore}") } //~ ERROR E0425

fn dangling() -> &str { &String::new() } //~ ERROR E0106

fn main() {}
