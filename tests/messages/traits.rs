struct Ore;

trait Weigh {
    fn weight(&self) -> u32;
}

impl Weigh for Ore {}

fn main() {
    println!("{}", Ore);
    let _ = Ore == Ore;
    let depth: u8 = "12".parse()?;
}
