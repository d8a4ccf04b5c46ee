// Each mistake is reported once, and uses of the missing names stay quiet.
mod a { pub use crate::b::missing; }
mod b { pub use crate::c::missing; } //~ ERROR E0432
mod c {}

use nowhere::thing; //~ ERROR E0432
use nowhere::deeper::other; //~ ERROR E0433
use super::above::beyond; //~ ERROR E0433
extern crate no_such_crate; //~ ERROR E0463

fn main() {
    a::missing();
    thing!();
    other();
    absent!(); //~ ERROR cannot find macro
}
