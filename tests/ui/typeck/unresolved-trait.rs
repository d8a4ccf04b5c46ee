// A missing import is one error, however much relies on the impl.
struct Ore;

impl Display for Ore { //~ ERROR E0405
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("ore")
    }
}

fn main() {
    println!("{}", Ore);
    Ore.to_string();
}
