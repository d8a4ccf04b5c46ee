// What a body needs of its lifetimes must follow from its signature.
use std::fmt::Debug;

fn needs_static<T: 'static>(_: T) {}
fn for_any(_: impl for<'a> Fn(&'a u8) -> &'a u8) {}
fn same<T>(value: T) -> T { value }

fn unrelated<'a, 'b>(seam: &'a u8) -> &'b u8 {
    seam //~ ERROR lifetime may not live long enough
}
fn unnamed<'a>(_: &'a u8, seam: &u8) -> &'a u8 {
    seam //~ ERROR E0621
}
fn escapes(seam: &u8) {
    needs_static(seam); //~ ERROR E0521
}
fn boxed<T: Debug>(value: T) -> Box<dyn Debug> {
    Box::new(value) //~ ERROR E0310
}
fn hidden(seam: &u8) -> impl Sized {
    seam //~ ERROR E0700
}
fn through_closure<'a, 'b>(slot: &mut &'b u8, seam: &'a u8) {
    let mut store = || {
        *slot = seam; //~ ERROR lifetime may not live long enough
    };
    store();
}
fn one_lifetime_only() {
    for_any(same); //~ ERROR not general enough
}
fn annotated() {
    let depth = 1;
    let _seam: &'static u8 = &depth; //~ ERROR E0597
}

fn main() {}
