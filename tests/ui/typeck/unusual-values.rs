// Rules that apply to a value even if it is only named.
use std::mem::transmute;

struct Plain<T: Copy>(T);
struct Cart<T>(T);

impl<T> Cart<T> {
    fn outer() {
        fn inner() -> Cart<u8> { Self(0) } //~ ERROR E0401
    }
}

fn late<'a>(_: &'a u8) {}

fn named_only() { let _ = transmute::<u8, u16>; } //~ ERROR E0512
unsafe fn nullable<T: ?Sized>(p: Option<*const T>) -> *const T { transmute(p) } //~ ERROR E0512
unsafe fn never_null<T: ?Sized>(p: Option<&T>) -> *const T { transmute(p) }
fn closure_parameter() { let _ = |_: Plain<String>| (); } //~ ERROR E0277
fn own_capture() { let mut f; f = || f; } //~ ERROR E0644
fn free_function() { late::<'static>(&0) } //~ ERROR E0794
fn through_type() { <str>::len::<'static>(""); } //~ ERROR E0794
fn through_trait() { Clone::clone::<'static>(&0); } //~ ERROR E0794
fn operand(n: u32) { let _ = n * 2_u8.into(); } //~ ERROR E0284
fn binders(any: fn(&u8), one: fn(&'static u8)) { let _ = [one, any]; } //~ ERROR E0308

fn main() {}
