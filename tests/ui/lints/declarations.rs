//@ edition: 2015
#![deny(warnings, trivial_casts, trivial_numeric_casts)]
#![allow(dead_code, unused_variables)]

struct Plain(u8, u16);
#[repr(C)]
struct Laid(u8, u16);

extern "C" {
    fn by_value(ore: Plain); //~ ERROR improper_ctypes
    fn text(name: &str); //~ ERROR improper_ctypes
    fn fine(ore: Laid, callback: Option<extern "C" fn()>, out: *mut Laid);
}
extern "C" fn letter(symbol: char) {} //~ ERROR improper_ctypes_definitions
extern "C" fn handle(ore: *const Plain) {}

#[no_mangle]
fn generic<T>() {} //~ ERROR no_mangle_generic_items
fn droppable<T: Drop>() {} //~ ERROR drop_bounds
fn guard() -> impl Drop { Box::new(0) }
fn object(guard: &dyn Drop) {} //~ ERROR dyn_drop

trait Drill {
    fn bore(u8); //~ ERROR anonymous_parameters
    fn ream(mut width: u8); //~ ERROR patterns_in_fns_without_body
}

#[inline]
#[inline] //~ ERROR unused_attributes
fn twice() {}
#[cold] //~ ERROR unused_attributes
struct Misplaced;

fn ranges(grade: u8) {
    match grade {
        0..=5 => {}
        5..=9 => {} //~ ERROR overlapping_range_endpoints
        20..30 => {} //~ ERROR non_contiguous_range_endpoints
        31..=40 => {}
        _ => {}
    }
}

fn messages(depth: u8) {
    println!("{}", level = depth); //~ ERROR named_arguments_used_positionally
    depth as u8; //~ ERROR trivial_numeric_casts
    &depth as *const u8; //~ ERROR trivial_casts
    if depth == 0 {
        panic!("{}"); //~ ERROR non_fmt_panics
    }
}

unsafe fn labels() {
    std::arch::asm!("again: nop"); //~ ERROR named_asm_labels
    std::arch::asm!("10: nop"); //~ ERROR binary_asm_labels
    std::arch::asm!("2: nop");
}

fn main() {}
