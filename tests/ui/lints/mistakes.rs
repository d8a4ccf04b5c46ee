#![deny(warnings)]
#![allow(unused)]

struct lower_case; //~ ERROR non_camel_case_types
static count: u8 = 256; //~ ERROR non_upper_case_globals //~ ERROR overflowing_literals
static mut TOTAL: u8 = 0;
const NONE: usize = 0;

#[deprecated(note = "it is slow")]
fn old() {}

fn known(n: u32, items: [u8; 2]) {
    let least = -128i8;
    let top = u8::MAX;
    top + 1; //~ ERROR arithmetic_overflow
    n << 32; //~ ERROR arithmetic_overflow
    n % 0; //~ ERROR unconditional_panic
    items[NONE + 2]; //~ ERROR unconditional_panic
    if NONE > 0 {
        items[NONE - 1];
    }
}

fn for_ever(n: u8) -> u8 { //~ ERROR unconditional_recursion
    for_ever(n) + 1
}

fn letters(text: &str) -> std::str::Chars { //~ ERROR mismatched_lifetime_syntaxes
    text.chars()
}

mod mine {
    struct Secret;
    pub fn reveal() -> Secret { //~ ERROR private_interfaces
        Secret
    }
}

fn misuse(lock: std::sync::Mutex<u8>, x: f64, shared: &u8) {
    old(); //~ ERROR deprecated
    let _ = lock.lock().unwrap(); //~ ERROR let_underscore_lock
    drop(&lock); //~ ERROR dropping_references
    x == f64::NAN; //~ ERROR invalid_nan_comparisons
    for n in Some(1) {} //~ ERROR for_loops_over_fallibles
    unsafe {
        &TOTAL; //~ ERROR static_mut_refs
        *(shared as *const u8 as *mut u8) = 1; //~ ERROR invalid_reference_casting
    }
    while true {} //~ ERROR while_true
}

fn main() {}
