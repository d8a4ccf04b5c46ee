#![macro_export] //~ ERROR cannot be used on a crate
#![cfg_attr(all(), crate_name = "mine")] //~ ERROR inside `cfg_attr`

#[inline] //~ ERROR cannot be used on
const DEPTH: u8 = 1;

#[non_exhaustive] //~ ERROR cannot be used on a union
union Either { a: u8 }

struct Mine {
    #[derive(Clone)] //~ ERROR only applies to items
    depth: u8,
}

impl Mine {
    #[test] //~ ERROR in a trait, an impl
    fn check() {}
}

trait Dig {
    #[target_feature(enable = "sse2")] //~ ERROR a method without a body
    unsafe fn dig();
}

fn take(#[must_use] _depth: u8) {} //~ ERROR cannot be used on a parameter

#[track_caller] //~ ERROR E0737
extern "C" fn foreign() {}

#[no_mangle]
fn größe() {} //~ ERROR E0754

#[proc_macro] //~ ERROR the crate type `proc-macro`
pub fn expand() {}

fn main() {
    let _ = #[allow(unused)] 1; //~ ERROR E0658
    let _ = [#[allow(unused)] 1];
    #[derive(Clone)] //~ ERROR E0774
    let _ = 1;
}
