// What a macro sees of its input: trees, spacing, places and text.
use macros::*;

macro_rules! all {
    ($($tree:tt)*) => {
        println!("{}\n{}", shape!($($tree)*), text!($($tree)*));
        println!("{}\n", rebuilt_text!($($tree)*));
    };
}
macro_rules! fragments {
    ($e:expr, $i:ident, $l:lifetime, $t:ty, $v:vis, $n:literal, $m:meta) => {
        all!($e * $i($l) $t $v $n #[$m] $crate::x a+=b m!(c)[ d ]{ e }{f}-g);
    };
}
macro_rules! twice { ($e:expr) => { once!($e) }; }
macro_rules! once { ($e:expr) => { all!($e); }; }

/// first "quoted" 'é'
#[cfg_attr(all(), inline, cold)]
#[rustfmt::skip] #[cfg(all())]
#[shown(ATTRIBUTED)]
#[ r#inline ] #[unsafe(no_mangle)]
pub fn long<'a>(x: &'a u8, #[cfg(any())] y: u8) -> Vec<Vec<u8>> {
    let a_rather_long_name = some_function(argument_one, argument_two);
    if a_rather_long_name { another(argument_one, argument_two, argument_three, argument_four) }
}

#[derive(Clone, Shown)]
#[note(a=1)]
enum Configured<#[cfg(any())] T> {
    #[cfg(any())] Shifted = 1 << 2,
    /** kept */
    Kept(#[cfg(any())] fn() -> Vec<u8>, #[cfg_attr(all(), note)] [u8; {
        #[cfg(any())] let gone = 1 < 2;
        #[cfg(any())] fn gone() {}
        #[cfg(all())] let two = match 1 { #[cfg(any())] 0 => {} #[cfg(any())] 1 => 1 << 1, _ => 2 };
        [#[cfg(any())] f::<u8, u8>(), two][0]
    }]),
}

const COMMENTED: &str = shape!(/// a\b
    x //! inner
);

fn main() {
    fragments!(1+ 2, name, 'a, Vec<Vec<u8>>, , -1, a(b="c"));
    twice!(a.b());
    all!(&'a x<'a>; a+-b +/* c */+ #![x] 1..=2 a::<b>::c r#fn 1.0f32 b'a' "s"x { } {a } { a});
    all!(/** outer */ a (/** within */ b));
    println!("{}", places!(a <<= ('b, "é") c));
    println!("{}\n{COMMENTED}\n{ATTRIBUTED}\n{DERIVED}", negative!());
}
