trait Weigh {
    fn grams(&self) -> u32;
}

struct Ore {
    wet: bool,
    grams: u32,
}

impl Weigh for Ore {
    fn grams(&self) -> u32 {
        self.grams
    }
}

macro_rules! ore {
    ($grams:expr) => {
        Ore { wet: false, grams: $grams }
    };
}

fn pick<T>(first: T, second: T, is_first: bool) -> T {
    if is_first { first } else { second }
}

fn weigh(load: &dyn Weigh) -> u32 {
    load.grams()
}

fn sample() -> u32 {
    let mut lump = ore!(7);
    let grams = &mut lump.grams;
    *grams = 9;
    pick(0, weigh(&lump), lump.wet)
}

fn main() {
    println!("{}", sample());
}
