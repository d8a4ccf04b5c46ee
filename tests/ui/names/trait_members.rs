// An impl of a trait holds only what the trait declares, once each.
trait Ore {
    fn grade() {}
    fn weight() {}
}

impl Ore for u8 {
    fn grade() {}
    fn grade() {} //~ ERROR E0201
    const weight: u8 = 1; //~ ERROR E0323
    fn colour() {} //~ ERROR E0407
    type Vein = u8; //~ ERROR E0437
}

fn main() {}
