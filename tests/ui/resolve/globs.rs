//@ check-pass
// Globs pass names on through cycles, keep their visibility, and yield to items and single imports.
mod ore {
    pub use crate::vein::*;
    pub struct Iron;
    pub fn grade() -> u8 { 1 }
    #[allow(dead_code)]
    fn hidden() -> u8 { 1 }
}

mod vein {
    pub use crate::ore::*;
    pub enum Rock { Chalk, Flint(u8) }
    pub use self::Rock::*;
    pub fn depth() -> u8 { 2 }
}

mod other {
    pub fn hidden() -> bool { true }
    pub fn depth() -> bool { true }
}

use ore::*;
use other::*;
use other::depth;

fn grade() -> &'static str { "own" }

fn main() {
    let _: (Iron, Rock, Rock) = (vein::Iron, Chalk, ore::Flint(3));
    let _: (&str, bool, bool) = (grade(), hidden(), depth());
}
