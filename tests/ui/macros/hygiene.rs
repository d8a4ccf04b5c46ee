// A macro's locals and labels are its own; its items are not.
macro_rules! plus_ten {
    ($e:expr) => {{
        let x = 10;
        x + $e
    }};
}

macro_rules! once {
    ($body:expr) => {
        'outer: loop {
            $body;
            break 'outer;
        }
    };
}

macro_rules! define_getter {
    ($name:ident, $value:expr) => {
        macro_rules! $name {
            ($extra:expr) => { $value + $extra + $crate::BASE };
        }
        fn helper() -> i32 { 5 }
    };
}

const BASE: i32 = 100;

fn main() {
    let x = 1;
    assert_eq!(plus_ten!(x), 11);

    let mut finished = false;
    'outer: for _ in 0..1 {
        once!(if x == 1 { break 'outer });
        finished = true;
    }
    assert!(!finished);

    define_getter!(get, x);
    let x = 2;
    assert_eq!(get!(x), 103);
    assert_eq!(helper(), 5);
}
