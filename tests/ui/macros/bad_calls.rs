#![feature(no_core)]
#![no_core]
#![crate_type = "lib"]

macro_rules! pair { (a) => {}; ($x:ident, $y:ident) => {} }
pair!(
    b,
    1 //~ ERROR no rule of `pair!` expects `1`
);
pair!(b,); //~ ERROR needs more input

macro_rules! greedy { ($($x:ident)* end) => {} }
greedy!(a end); //~ ERROR ambiguous

macro_rules! flat { ($($x:tt)*) => { $x } } //~ ERROR repeats
flat!(a);

macro_rules! zip { ($($x:tt)*) => { $(;)* } } //~ ERROR no variable that repeats
zip!(a);

macro_rules! uneven { ([$($x:ident)*] [$($y:ident)*]) => { $(mod $x { mod $y {} })* } } //~ ERROR equally many
uneven!([a b] [c]);
