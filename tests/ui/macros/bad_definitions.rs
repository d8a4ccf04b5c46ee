#![feature(no_core)]
#![no_core]
#![crate_type = "lib"]

macro_rules! no_rules {} //~ ERROR at least one rule
macro_rules! no_fragment { ($x) => {} } //~ ERROR missing fragment specifier
macro_rules! odd_fragment { ($x:number) => {} } //~ ERROR not a fragment specifier
macro_rules! twice { ($x:tt $x:tt) => {} } //~ ERROR binds a name twice
macro_rules! endless { ($($v:vis)*) => {} } //~ ERROR can match nothing
macro_rules! no_operator { ($(a)) => {} } //~ ERROR to end this repetition
macro_rules! optional { ($(a),?) => {} } //~ ERROR cannot have a separator
macro_rules! after_expr { ($e:expr + 1) => {} } //~ ERROR cannot be followed
macro_rules! after_type { ($t:ty $(,)? $u:ty) => {} } //~ ERROR cannot be followed
macro_rules! after_pattern { ($p:pat | $q:pat) => {} } //~ ERROR cannot be followed
macro_rules! allowed { ($p:pat_param | $t:ty { $($e:expr);* }) => {} }
macro_rules! counted { ($($x:tt)*) => { ${count($x)} } } //~ ERROR E0658
