// `stringify!` spaces and wraps its text as rustc does.
macro_rules! swapped { ($a:tt $b:tt $c:tt) => { stringify!($c $a $b) } }
macro_rules! own { ($e:expr, $i:ident) => { stringify!($e+$i($e) f(x)[0]{y} m!() if !z) } }
macro_rules! passed { ($($tree:tt)*) => { stringify!($($tree)*) } }

fn main() {
    println!("{}", swapped!(a+ c));
    println!("{}", own!(1+ 2, name));
    println!("{}", passed!(a (/** nested */ b)));
    println!("{}", stringify!(a  +b , c/* gap */d { } {e } { f} (g , h ,)));
    println!("{}", stringify!(struct Long {
        first_field_name: SomeLongTypeName<WithArguments, AndMore>,
        second: (u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64, char),
        third: { a }
    } ééééééééééééééééééééééééééééé ééééééééééééééééééééé ééééééééé));
}
