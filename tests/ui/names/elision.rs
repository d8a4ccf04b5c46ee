// A return type takes the lifetime of `&self`, or of the only parameter that has one.
struct Seam<'a>(&'a u8);

impl Seam<'_> {
    fn of_self(&self, _: &u8) -> &u8 {
        self.0
    }
}
impl Seam {} //~ ERROR E0726

fn hidden(seam: Seam) -> &u8 {
    seam.0
}
fn nested(_: fn(&u8) -> &u8, only: &u8) -> &u8 {
    only
}
fn two(_: &u8, _: &u8) -> &u8 { //~ ERROR E0106
    loop {}
}
fn in_bound<T: Into<&u8>>() {} //~ ERROR E0637
fn undeclared(_: &'a u8) {} //~ ERROR E0261
fn shadowed<'a>(_: for<'a> fn(&'a u8)) {} //~ ERROR E0496

fn main() {}
