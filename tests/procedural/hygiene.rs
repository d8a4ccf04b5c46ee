// Which binding a name means, and which edition a token is of, on either side of a macro.
use macros::*;

const ITEM: u8 = 9;
#[derive(Definer)]
struct Unit;

macro_rules! own_local {
    ($e:expr) => {{
        let x = 2;
        (same!($e), rebuilt!($e), rebuilt!(x), at_call!($e), rebuilt!($crate::ITEM))
    }};
}
macro_rules! own_label {
    ($e:expr) => { rebuilt!('outer: loop { $e; break 'outer }) };
}

// The macro crate is of edition 2015, and so are the tokens that it makes.
lexed!(r#"fn async(dyn: u8) -> u8 { let gen = dyn; gen }"#);
lexed!(r#"
    macro_rules! define { () => { macro_rules! takes { ($e:expr) => { 2024 }; (_) => { 2021 } } } }
    macro_rules! alternatives { ($p:pat) => { 1 }; ($p:pat | $q:pat) => { 2 } }
"#);
define!();
at_call!(fn old_array() -> usize { size_of_val(&[1u8].into_iter().next().unwrap()) });
rebuilt!(fn new_array() -> usize { size_of_val(&[1u8].into_iter().next().unwrap()) });

fn main() {
    let x = 1;
    println!("{:?}", own_local!(x));
    mixed!(let x = 3; println!("{x} {}", ITEM););
    println!("{x} {}", lexed!(r#"format!("{x}")"#));
    at_call!(let x = 4;);
    println!("{x}");
    let left = 'outer: loop {
        own_label!(if x == 4 { break 'outer "user's loop" });
        break "macro's loop";
    };
    println!("{left} {}", derived_macro!());
    println!("{} {} {}", r#async(5), takes!(_), alternatives!(1 | 2));
    println!("{} {}", old_array(), new_array());
    println!("{} {}", rebuilt!(line!()), lexed!(r#"
        line!()"#));
    let place = rebuilt!(
        std::panic::Location::caller()
    );
    println!("{}:{} {}", place.line(), place.column(), lexed!(r#"std::panic::Location::caller()"#));
}
