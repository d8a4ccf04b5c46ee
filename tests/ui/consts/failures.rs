// A constant that panics or has undefined behaviour is an error, used or not.
use std::mem::transmute;

const fn halve(number: u32) -> u32 {
    assert!(number % 2 == 0, "an odd number");
    number / 2
}

const ODD: u32 = halve(3); //~ ERROR an odd number
const AFTER_ODD: u32 = ODD + 1;
const WRAPPED: u8 = halve(510) as u8 + 1; //~ ERROR E0080
const PAST_END: u8 = [1, 2][halve(4) as usize]; //~ ERROR the len is 2 but the index is 2
const NOT_BOOL: bool = unsafe { transmute(2u8) }; //~ ERROR E0080
const NOT_CHAR: &[char] = &[unsafe { transmute(0xD800) }]; //~ ERROR E0080
const NULL: &u8 = unsafe { transmute(0usize) }; //~ ERROR E0080
const ADDRESS: usize = unsafe { transmute(&0u8) }; //~ ERROR E0080
const BEYOND: u8 = unsafe { *(&0u8 as *const u8).add(1) }; //~ ERROR out of bounds
const ENDLESS: u8 = deeper(); //~ ERROR E0080
static ITSELF: u8 = ITSELF; //~ ERROR E0080

static mut COUNTER: u8 = 0;
const SNAPSHOT: u8 = unsafe { COUNTER }; //~ ERROR mutable global

const fn deeper() -> u8 {
    deeper()
}

fn main() {}
