//@ check-pass
#![feature(decl_macro)]
// A `macro` names items where it is defined, and the items that it writes are its own.
mod home {
    pub(crate) fn secret() -> u8 { 1 }
    pub macro reveal($name:ident) {
        fn helper() -> u8 { secret() }
        fn $name() -> u8 { helper() }
    }
}

fn helper() -> bool { true }
home::reveal!(first);
home::reveal!(second);

fn main() {
    let _: (u8, u8, bool) = (first(), second(), helper());
}
