#![feature(trait_alias)]
#![crate_type = "lib"]

trait Plain {}
trait Enabled = Plain;
auto trait Automatic {} //~ ERROR E0658
macro hygienic() {} //~ ERROR E0658

unsafe extern "C" {
    type Opaque; //~ ERROR E0658
}

#[cfg(false)]
auto trait Removed {}
