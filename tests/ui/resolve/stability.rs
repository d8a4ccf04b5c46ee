//@ stable
use std::simd::Simd; //~ ERROR E0658
use std::mem::*;

// The library's own macros may use what their callers may not.
thread_local!(static DEPTH: u8 = 1);

fn main() {
    let _ = variant_count::<Option<u8>>(); //~ ERROR E0658
    let _ = const_format_args!("a"); //~ ERROR E0658
}
