// A fragment keeps its grouping for as long as no macro takes its group apart.
use macros::*;

macro_rules! through {
    ($e:expr) => {
        #[keep] fn kept() -> i32 { $e * 2 }
        #[walk] fn walked_at_top() -> i32 { 10 - $e }
        #[rebuild_all] fn all_rebuilt() -> i32 { $e * 2 }
        #[rebuild_all] #[shown(AFTER_ANOTHER)] fn seen() { m!($e) }
        fn calls() {
            println!("{} {} {}", same!($e * 2), plus_one!($e * 2), same!(same!(-$e)));
            println!("{} {} {}", walked!($e * 2), walked!(($e * 2)), rebuilt!(($e * 2)));
            // The next procedural macro still sees a group that was made anew.
            println!("{}", rebuilt!(shape!($e * 2)));
            println!("{}", rebuilt!(pass!($e ($e))));
        }
    };
}
macro_rules! pass { ($($tree:tt)*) => { shape!($($tree)*) } }
through!(1 + 2);

macro_rules! kind { (1) => { "token" }; ($e:expr) => { "fragment" }; }
macro_rules! others {
    ($e:expr, $t:ty, $p:pat, $s:stmt) => {
        println!("{} {}", same!(kind!($e)), rebuilt!(kind!($e)));
        println!("{}", same!(size_of::<&$t>()));
        println!("{}", same!(match 2 { whole @ $p => whole, _ => 0 }));
        same!($s;);
    };
}

fn main() {
    println!("{} {} {}", kept(), walked_at_top(), all_rebuilt());
    println!("{}", AFTER_ANOTHER.lines().nth(1).unwrap());
    calls();
    others!(1, dyn Send + Sync, 1 | 2, println!("statement"));
}
