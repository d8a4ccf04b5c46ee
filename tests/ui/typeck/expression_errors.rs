// Each mistake in an expression is reported once, with rustc's code, where rustc reports it.
#![allow(unused)]

mod shapes {
    pub struct Point {
        pub x: u8,
        hidden: u8,
    }
    impl Point {
        pub fn norm(&self) -> u8 { 0 }
        fn secret(&self) {}
    }
}
use shapes::Point;

struct Pair { left: u8, right: u8 }

fn fields_and_methods(point: Point) {
    point.y; //~ ERROR E0609
    point.hidden; //~ ERROR E0616
    point.norm; //~ ERROR E0615
    point.x.y; //~ ERROR E0610
    point.secret(); //~ ERROR E0624
    point.nrom(); //~ ERROR E0599
    2.0.sqrt(); //~ ERROR E0689
    point.norm(1); //~ ERROR E0061
    point(); //~ ERROR E0618
}

fn struct_expressions() {
    Pair { left: 1 }; //~ ERROR E0063
    Pair { left: 1, middle: 2 }; //~ ERROR E0560
    Pair { left: 1, left: 2, right: 3 }; //~ ERROR E0062
}

fn operators(pair: Pair, depth: u8) {
    *depth; //~ ERROR E0614
    depth[0]; //~ ERROR E0608
    -depth; //~ ERROR E0600
    pair + 1; //~ ERROR E0369
    1 = 2; //~ ERROR E0070
}

fn casts(pair: Pair, text: &str) {
    pair as u8; //~ ERROR E0605
    1_u32 as char; //~ ERROR E0604
    1_u8 as bool; //~ ERROR E0054
    text as *const str as usize; //~ ERROR E0606
    0 as *const u8 as *const [u8]; //~ ERROR E0607
}

fn missing_value() -> u8 { //~ ERROR E0308
    1;
}

fn branches(flag: bool) -> u8 {
    let _ = if flag {
        1
    } else {
        "two" //~ ERROR E0308
    };
    let _: u8 = if flag { 1 }; //~ ERROR E0317
    return; //~ ERROR E0069
}

fn the_argument_is_blamed(pair: Pair) {
    fn show(_: u8, _: impl std::fmt::Display) {}
    show(
        1,
        pair, //~ ERROR E0277
    );
}

fn main() {}
