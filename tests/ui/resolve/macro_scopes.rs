//@ check-pass
// Textual scope, path-based scope, and imports and macros that each wait for the other.
#[macro_use]
mod first {
    macro_rules! width { () => { 1_u8 } }
}
const EARLY: u8 = width!();

mod sealed {
    macro_rules! width { () => { "hidden" } }
    pub const INNER: &str = width!();
    pub(crate) use width as renamed;
}
const LATER: u8 = width!();

use made::declare;
crate::make_module!();
declare!(Adit);

#[macro_export]
macro_rules! make_module {
    () => {
        mod made {
            macro_rules! declare { ($name:ident) => { struct $name; } }
            pub(crate) use declare;
        }
    };
}

fn main() {
    let _: (u8, u8, &str, &str) = (EARLY, LATER, sealed::INNER, sealed::renamed!());
    let _ = Adit;
    {
        macro_rules! width { () => { true } }
        let _: bool = width!();
    }
    let _: u8 = width!();
}
