mod a { pub struct Seam {} pub fn pick() {} }
mod b { pub struct Seam {} }

use a::Seam;
use b::Seam; //~ ERROR E0252
use a::pick;
fn pick() {} //~ ERROR E0255
enum Ore { Tin, Tin } //~ ERROR E0428
extern crate core;
mod core {} //~ ERROR E0260

// Another namespace is another name.
#[allow(non_snake_case)]
fn Seam() {}

fn main() {}
