mod left {
    pub fn dig() {}
    pub fn unused() {}
    pub mod std { pub struct Spade; }
}
mod right {
    pub fn dig() {}
    pub fn unused() {}
}

use left::*;
use right::*;
use std::Spade; //~ ERROR E0659

macro_rules! define { () => { macro_rules! line { () => { 0 } } } }
define!();

fn main() {
    dig(); //~ ERROR E0659
    line!(); //~ ERROR E0659
}
