struct Ore {
    grade: u8,
    weight: u32,
}

fn smelt(ore: &Ore, heat: u16) -> u32 {
    ore.weight;
}

fn main() {
    let ore = Ore { grade: 3 };
    let name: String = "iron";
    smelt(ore, 900);
    smelt(&ore);
    ore.wieght;
    name.lenght();
    let side = if ore.grade > 2 { "rich" } else { 0 };
}
