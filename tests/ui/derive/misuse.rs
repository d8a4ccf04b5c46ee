#[derive(Debug)] //~ ERROR E0774
fn main() {}

#[derive("Clone")] //~ ERROR E0777
struct Quoted;

#[derive(Default)] //~ ERROR E0665
enum Undecided { A, B }

#[derive(Default)]
enum WithFields {
    #[default]
    A(u8), //~ ERROR only to unit variants
}

#[derive(PartialEq)] //~ ERROR cannot be derived for a union
union Either { a: u8 }
