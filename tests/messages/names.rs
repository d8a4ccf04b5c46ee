mod mine {
    fn secret() {}
    pub struct Shaft;
}

struct Cart;
enum Cart {}

fn longest(left: &str, right: &str) -> &str {
    left
}

fn main() {
    let depth = 12;
    println!("{}", dpeth);
    let seams = HashMap::<u8, u8>::new();
    mine::secret();
    let shaft: Shaft;
}
