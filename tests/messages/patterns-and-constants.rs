enum Rock {
    Shale,
    Basalt(u8),
    Chalk,
}

const fn share(total: u32, miners: u32) -> u32 {
    total / miners
}

const SHARE: u32 = share(10, 0);
static NAME: String = String::from("iron");

fn hardness(rock: Rock, reading: Option<u8>) -> u8 {
    let Some(reading) = reading;
    match rock {
        Rock::Shale => reading,
        Rock::Basalt(0) => 6,
    }
}

fn main() {
    let _ = *std::ptr::dangling::<u8>() + 1;
}
