mod surface {}
mod mine {
    fn shaft() {}
    pub struct Lamp(u8);
    pub(crate) fn cage() {}
    pub mod level {
        pub(super) fn prop() {}
        pub(in crate::surface) fn misplaced() {} //~ ERROR E0742
    }
    pub use self::cage as lift; //~ ERROR E0364
    pub fn inside() { level::prop(); }
}

use mine::shaft; //~ ERROR E0603

fn main() {
    mine::cage();
    mine::level::prop(); //~ ERROR E0603
    mine::Lamp(1); //~ ERROR E0603
}
