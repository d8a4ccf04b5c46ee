macro_rules! double {
    ($value:expr) => {
        $value * 2u8
    };
}

fn main() {
    double!("deep");
    double!(1, 2);
    println!("{} {}", 1);
}
